/** Copies `text` to the clipboard and returns whether it succeeded. Must be called from a user gesture. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http, as on a classroom network, has no clipboard API.
    return copyWithExecCommand(text);
  }
}

function copyWithExecCommand(text: string): boolean {
  const onCopy = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(document.activeElement ?? document.body);
  document.addEventListener("copy", onCopy);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", onCopy);
  getSelection()?.removeAllRanges();
  return copied;
}

// Some browsers read the blob URL only after the user closes the "Save as" dialog.
const REVOKE_DELAY_MS = 60_000;

export function downloadUrl(name: string, url: string): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

/** Downloads `data` as a file with the MIME type `type`. */
export function downloadFile(name: string, data: BlobPart, type: string): void {
  const url = URL.createObjectURL(new Blob([data], { type }));
  downloadUrl(name, url);
  setTimeout(() => URL.revokeObjectURL(url), REVOKE_DELAY_MS);
}

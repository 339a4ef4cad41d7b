import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { t } from "../i18n/messages";
import { trackPending } from "../rpc/scheduler";
import { getDirectoryEntries, readDirectories } from "../state/directories";
import { createPastedFile, openDataFile } from "../state/files";
import { hasData } from "../state/results";
import { view } from "../state/store";
import { openSecondFile } from "../views/predict/secondFile";

const isDragOver = signal(false);

const expectsSecondFile = () => view.value === "predict" && hasData.value;

function openFile(file: File | undefined): void {
  if (file) void (expectsSecondFile() ? openSecondFile(file) : openDataFile(file));
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  // dragleave also fires between elements; relatedTarget is null only when the pointer leaves the window.
  isDragOver.value =
    event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
  if (event.type !== "drop") return;
  const entries = getDirectoryEntries(event.dataTransfer);
  if (entries.length) void trackPending(() => readDirectories(entries).then(openFile));
  else openFile(event.dataTransfer.files[0]);
}

function onPaste(event: ClipboardEvent): void {
  if (event.defaultPrevented || !event.clipboardData) return;
  if (event.target instanceof Element && event.target.closest("input, textarea, dialog")) return;
  const text = event.clipboardData.getData("text/plain");
  // Prefer text, because Excel also copies an image of the cells. Text without a tab or newline is not a
  // table.
  const file = /[\t\n\r]/.test(text.trim()) ? createPastedFile(text) : event.clipboardData.files[0];
  if (!file) return;
  event.preventDefault();
  openFile(file);
}

/** Opens a file or a directory dropped, or cells pasted, anywhere in the window. */
export function DropZone() {
  useEffect(() => {
    const controller = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: controller.signal });
    document.addEventListener("paste", onPaste, { signal: controller.signal });
    return () => controller.abort();
  }, []);
  return isDragOver.value ? (
    <div class="drop-zone">{t(expectsSecondFile() ? "batch.drop" : "page.drop")}</div>
  ) : null;
}

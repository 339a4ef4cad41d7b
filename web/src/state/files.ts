/** Opens the user's files. A rejected file leaves the current dataset unchanged. */
import { effect, signal, untracked } from "@preact/signals";
import type { FileRef, ReadOptions } from "../generated/types";
import { t } from "../i18n/messages";
import { pendingJobCount, runOperation, storedFiles, trackPending } from "../rpc/scheduler";
import { activeTask, errorMessage, runTask } from "../rpc/task";
import { datasetStates, removeCurrentDataset, setSharedHiddenControls } from "./datasets";
import { registerFiles, unresolvedLink } from "./links";
import { hasData } from "./results";
import { createId, getFileIds, replaceState, state, stateGeneration, switchSource } from "./store";
import { getUndoableStates, removeSteps } from "./undoHistory";
import { markSaved, PASTED_ID_PREFIX, removeSavedWorkKeys } from "./unsavedWork";

/** The last rejected file, with a callback to retry it with other read options. */
export const rejectedFile = signal<{ file: File; retry(reading: ReadOptions): Promise<void> } | null>(null);

const HEADER_BYTE_COUNT = 4096;

const cleanupRequested = signal(false);
const pastedFiles = new WeakSet<File>();
let latestOpenId = 0;

export function createPastedFile(text: string): File {
  const file = new File([text], t("sheet.pasted_name"), { type: "text/plain" });
  pastedFiles.add(file);
  return file;
}

/**
 * Sends `file` to the worker. If it is too large or unreadable, sets `errorMessage` and resolves to
 * undefined.
 */
export async function storeFile(file: File): Promise<FileRef | undefined> {
  const { name, size } = file;
  const { error } = await runOperation("files.check_file_size", { name, size });
  const content = error ? null : await file.arrayBuffer().catch(() => null);
  if (!content) {
    errorMessage.value = error ?? { code: "share.unreadable_file", values: { name } };
    return undefined;
  }
  const [id, payload] = [
    createId(pastedFiles.has(file) ? PASTED_ID_PREFIX : "file"),
    new Uint8Array(content),
  ];
  const stored = await runOperation("files.store_file", { id }, { payload });
  if (stored.error) {
    errorMessage.value = stored.error;
    return undefined;
  }
  storedFiles.set(id, payload);
  return { id, name };
}

/** Cleanup runs when no job is pending, because no state references a file that is still being opened. */
export function scheduleFileCleanup(): void {
  cleanupRequested.value = true;
}

function deleteUnusedFiles(): void {
  cleanupRequested.value = false;
  const usedIds = [...Object.values(datasetStates.peek()), ...getUndoableStates()].flatMap(getFileIds);
  for (const id of storedFiles.keys()) {
    if (usedIds.includes(id)) continue;
    storedFiles.delete(id);
    void runOperation("files.remove_file", { id });
  }
}

effect(() => {
  if (cleanupRequested.value && !pendingJobCount.value) untracked(deleteUnusedFiles);
});

/** Erases the current file from the data menu, the undo history, the tab's storage and the worker. */
export function closeFile(): void {
  const id = state.peek().source.file?.id;
  if (!id) return;
  removeSavedWorkKeys(id);
  removeCurrentDataset();
  removeSteps((step) => step.source.file?.id === id);
  scheduleFileCleanup();
}

async function openFile(file: File, reading: ReadOptions, skipCheck: boolean): Promise<void> {
  const openId = ++latestOpenId;
  activeTask.peek()?.cancel();
  rejectedFile.value = null;
  const stored = await storeFile(file);
  if (!stored || openId !== latestOpenId) return;
  const initialGeneration = stateGeneration;
  const reply = await runTask({ code: "page.opening", values: { name: file.name } }, "files.open_file", {
    file: stored,
    reading,
    waiting_link: (!hasData.peek() && unresolvedLink.peek().pendingFragment) || null,
    language: state.peek().language,
  });
  if (reply?.opened) registerFiles(reply.opened);
  const source = Object.keys(reading).length ? { file: stored, reading } : { file: stored };
  const needsCheck = reply && !reply.opened && !skipCheck;
  const error = needsCheck && (await runOperation("files.check_usable", { source })).error;
  if (openId !== latestOpenId || initialGeneration !== stateGeneration) return;
  if (error) errorMessage.value = error;
  if (!reply || error) {
    const retry = (options: ReadOptions) => openDataFile(file, options, Boolean(error));
    if (errorMessage.peek()) rejectedFile.value = { file, retry };
  } else if (reply.opened) {
    // Keep the current language instead of the project's.
    replaceState({ ...reply.opened.state, language: state.peek().language }, reply.opened.notes);
    setSharedHiddenControls(reply.opened.state.hidden);
    markSaved(reply.opened.state);
  } else {
    switchSource(source);
  }
}

/** Detects a project file, so that inputs for a second table can open it as a project. */
export async function isProject(file: File): Promise<boolean> {
  const header = await file
    .slice(0, HEADER_BYTE_COUNT)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  return (
    (await runOperation("files.is_project_file", {}, { payload: new Uint8Array(header) })).result === true
  );
}

/**
 * Opens a table or a project. A later call supersedes one that is still pending. `skipCheck` opens a
 * table even if it has no usable feature and target.
 */
export function openDataFile(file: File, reading: ReadOptions = {}, skipCheck = false): Promise<void> {
  return trackPending(() => openFile(file, reading, skipCheck).finally(scheduleFileCleanup));
}

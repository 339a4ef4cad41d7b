/** Tracks pasted cells and edits, which exist only in this tab until they are saved in a project. */
import { signal } from "@preact/signals";
import type { State } from "../generated/types";
import { getFileIds } from "./store";

export const PASTED_ID_PREFIX = "pasted";

export const savedWorkKeys = signal<string[]>([]);

const getPastedIds = (current: State) => getFileIds(current).filter((id) => id.startsWith(PASTED_ID_PREFIX));

function getWorkKey(current: State): string {
  const { sample, file, edits } = current.source;
  return JSON.stringify([sample, file?.id, edits, getPastedIds(current)]);
}

/** Records that `saved` has a copy in a project file or a link. */
export function markSaved(saved: State): void {
  if (hasUnsavedWork(saved)) savedWorkKeys.value = [...savedWorkKeys.peek(), getWorkKey(saved)];
}

/** The keys quote the edited cells, so they are erased with the file. */
export function removeSavedWorkKeys(fileId: string): void {
  savedWorkKeys.value = savedWorkKeys.peek().filter((key) => !key.includes(fileId));
}

export function hasUnsavedWork(current: State): boolean {
  const hasWork = Boolean(current.source.edits?.length) || getPastedIds(current).length > 0;
  return hasWork && !savedWorkKeys.peek().includes(getWorkKey(current));
}

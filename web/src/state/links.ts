/** Helpers for loading a state that Python parsed from a link or a project. */
import { signal } from "@preact/signals";
import type { Message, RestoredState } from "../generated/types";
import { storedFiles } from "../rpc/scheduler";

/** Why no dataset is loaded: the fragment of a link that needs its file, or an invalid link's error. */
export const unresolvedLink = signal<{ pendingFragment?: string; error?: Message }>({});

/** Records files extracted by the worker, even for a superseded request, so that cleanup deletes them. */
export function registerFiles({ files }: RestoredState): void {
  for (const { id, data } of files) storedFiles.set(id, data);
}

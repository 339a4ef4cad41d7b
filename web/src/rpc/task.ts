/** User-initiated operations, such as opening or saving a file. `Banners` shows their progress and errors. */
import { signal } from "@preact/signals";
import type { Message } from "../generated/types";
import { type ArgumentsOf, CANCEL, type Operation, type ResultOf, runOperation } from "./scheduler";

interface Task {
  title: Message;
  progress: number | null;
  estimate?: number;
  cancel(): void;
}

export const activeTask = signal<Task | null>(null);
/** Displayed until it is dismissed or another task starts. */
export const errorMessage = signal<Message | null>(null);

/** Resolves to undefined if the operation fails or is cancelled. */
export async function runTask<Name extends Operation>(
  title: Message,
  operation: Name,
  args: ArgumentsOf<Name>,
  payload?: Uint8Array,
): Promise<ResultOf<Name> | undefined> {
  activeTask.peek()?.cancel();
  const controller = new AbortController();
  const cancel = () => {
    controller.abort(CANCEL);
    activeTask.value = null;
  };
  errorMessage.value = null;
  activeTask.value = { title, progress: null, cancel };
  const reply = await runOperation(operation, args, {
    payload,
    signal: controller.signal,
    onProgress(progress, estimate) {
      if (!controller.signal.aborted) activeTask.value = { title, progress, estimate, cancel };
    },
  });
  if (controller.signal.aborted) return undefined;
  activeTask.value = null;
  errorMessage.value = reply.error ?? null;
  return reply.result;
}

export type StartupErrorReason = "missing_file" | "damaged_file" | "old_browser" | "no_answer" | "crashed";

/** The runtime, or a part of it that loads on first use, couldn't be started. */
export class StartupError extends Error {
  constructor(
    readonly reason: StartupErrorReason,
    readonly file?: string,
  ) {
    super(file ? `${reason}: ${file}` : reason);
  }
}

/** The worker terminated and its state is lost. A new WorkerClient is required. */
export class WorkerTerminatedError extends Error {}

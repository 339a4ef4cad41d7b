/** The client for the worker that runs knncore. */

import { type Remote, wrap } from "comlink";
import { StartupError, WorkerTerminatedError } from "./errors";
import { FILES, getBytesReceived, loadRuntimeFile, type RuntimeFile } from "./files";
import type { CallResult, ProgressReport, RawReply, WorkerApi } from "./protocol";

export { StartupError, WorkerTerminatedError };

export interface CallOptions {
  /** Copied, so the caller can send it again. */
  payload?: Uint8Array;
  /** Asks Python to stop at its next progress report. The call still resolves, with Python's reply. */
  signal?: AbortSignal;
  onProgress?: (fraction: number, estimate?: number) => void;
}

export interface WorkerClient {
  /** Calls must not overlap. An uncaught Python exception rejects with a plain Error. */
  call(request: string, options?: CallOptions): Promise<RawReply>;
  stop(): void;
}

const BOOT_TIMEOUT_MS = 120_000;

/** Starts a worker and its interpreter. `onProgress` receives the fraction of runtime bytes downloaded. */
export async function startWorkerClient(onProgress: (fraction: number) => void): Promise<WorkerClient> {
  if (!["WebAssembly", "Worker", "DecompressionStream"].every((feature) => feature in globalThis)) {
    throw new StartupError("old_browser");
  }
  const files = Object.values(FILES.start);
  const sumBytes = (size: (file: RuntimeFile) => number) => files.reduce((sum, file) => sum + size(file), 0);
  let reporting = true;
  const reportProgress = () =>
    reporting && onProgress(Math.min(1, sumBytes(getBytesReceived) / sumBytes((file) => file.size)));
  const { worker, interpreter, stdlib, numpy, knncore } = FILES.start;
  const loadFile = (file: RuntimeFile) => loadRuntimeFile(file, reportProgress);

  let client: PyodideWorkerClient | undefined;
  try {
    reportProgress();
    const script = loadFile(worker);
    const core = Promise.all([loadFile(interpreter), loadFile(stdlib)]);
    // The worker reads its script while the larger files are still arriving.
    await Promise.race([script, core]);
    client = new PyodideWorkerClient(await script);
    const booted = client.boot(...(await core));
    // The site preloads these files, so this only defers their decompression until the worker is busy.
    const [packs] = await Promise.all([Promise.all([numpy, knncore].map(loadFile)), booted]);
    await client.startSession(packs);
    return client;
  } catch (error) {
    client?.stop();
    if (error instanceof StartupError) throw error;
    console.error(error);
    throw new StartupError("crashed");
  } finally {
    reporting = false;
  }
}

class PyodideWorkerClient implements WorkerClient {
  private readonly scriptUrl: string;
  private readonly worker: Worker;
  private readonly api: Remote<WorkerApi>;
  private readonly installed = new Set<RuntimeFile>();
  private terminationError?: Error;
  private rejectPending?: (error: Error) => void;
  private onProgress: CallOptions["onProgress"];

  constructor(script: ArrayBuffer) {
    // A classic worker made from a blob runs from file:// too, and inherits the page's content policy.
    this.scriptUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.worker = new Worker(this.scriptUrl);
    this.api = wrap<WorkerApi>(this.worker);
    this.worker.addEventListener("message", ({ data }: MessageEvent<Partial<ProgressReport>>) => {
      if (data.progress !== undefined) this.onProgress?.(data.progress, data.estimate);
    });
    this.worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.terminate(new WorkerTerminatedError(event.message));
    });
  }

  async boot(wasm: ArrayBuffer, stdlib: ArrayBuffer): Promise<void> {
    if (!(await this.rejectOnTimeout(() => this.api.boot(wasm, stdlib))))
      throw new StartupError("old_browser");
  }

  async startSession(packs: ArrayBuffer[]): Promise<void> {
    const probe = createCancelToken();
    try {
      await this.rejectOnTimeout(() => this.api.startSession(packs, probe));
    } finally {
      URL.revokeObjectURL(probe);
    }
  }

  async call(request: string, { payload, signal, onProgress }: CallOptions = {}): Promise<RawReply> {
    const token = createCancelToken();
    const revoke = () => URL.revokeObjectURL(token);
    if (signal?.aborted) revoke();
    signal?.addEventListener("abort", revoke);
    this.onProgress = (fraction, estimate) => {
      // WebKit can miss a revocation during the worker's token check, so revoke again right after the check.
      if (signal?.aborted) revoke();
      onProgress?.(fraction, estimate);
    };
    try {
      for (;;) {
        const result = await this.rejectOnTermination<CallResult>(() =>
          this.api.call(request, payload, token),
        );
        if (result.kind === "reply") return result.reply;
        if (result.kind === "fatal") throw this.terminate(new WorkerTerminatedError(result.details));
        const file = result.missingModule && (FILES.lazy[result.missingModule] ?? FILES.lazy.rest);
        if (!file || this.installed.has(file)) throw new Error(result.details);
        const pack = await this.rejectOnTermination(() => loadRuntimeFile(file));
        await this.rejectOnTermination(() => this.api.install(pack));
        this.installed.add(file);
      }
    } finally {
      signal?.removeEventListener("abort", revoke);
      revoke();
    }
  }

  stop(): void {
    this.terminate(new WorkerTerminatedError("Stopped"));
  }

  private terminate(cause: Error): Error {
    this.terminationError ??= cause;
    this.worker.terminate();
    URL.revokeObjectURL(this.scriptUrl);
    this.rejectPending?.(this.terminationError);
    return this.terminationError;
  }

  private rejectOnTimeout<Result>(callback: () => Promise<Result>): Promise<Result> {
    const timeoutId = setTimeout(() => this.terminate(new StartupError("no_answer")), BOOT_TIMEOUT_MS);
    return this.rejectOnTermination(callback).finally(() => clearTimeout(timeoutId));
  }

  /** A terminated worker never replies, so `terminate` rejects the pending promise. */
  private rejectOnTermination<Result>(callback: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.terminationError) return reject(this.terminationError);
      this.rejectPending = reject;
      callback().then(resolve, reject);
    });
  }
}

/** See `WorkerApi.call` for what a token is. */
function createCancelToken(): string {
  return URL.createObjectURL(new Blob(["."]));
}

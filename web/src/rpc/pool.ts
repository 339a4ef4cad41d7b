/** The workers that run the parts of long jobs. They start on demand, hold no data, and stop when idle. */
import {
  type CallOptions,
  startWorkerClient,
  type WorkerClient,
  WorkerTerminatedError,
} from "../worker/client";
import { decodeReply, type PoolJob } from "./reply";

/** A worker that has not obeyed a cancellation after this long is terminated. */
export const CANCEL_GRACE_MS = 700;
const IDLE_TIMEOUT_MS = 60_000;
/** For browsers that don't report `navigator.deviceMemory`. */
const DEFAULT_MEMORY_GIB = 4;

class PoolWorker {
  private client: WorkerClient | null = null;
  private lastTask: Promise<unknown> = Promise.resolve();
  private idleTimer?: ReturnType<typeof setTimeout>;

  get isStarted(): boolean {
    return this.client !== null;
  }

  /** A failure is ignored, because the next part tries again. */
  start(): void {
    this.enqueueTask(() => this.getClient()).catch(() => {});
  }

  /** Resolves to the part's output, or undefined if it fails or is cancelled. Retries once after a crash. */
  runPart(request: string, options: CallOptions): Promise<Uint8Array | undefined> {
    return this.enqueueTask(() =>
      this.callWorker(request, options)
        .catch((error) => {
          if (!(error instanceof WorkerTerminatedError)) throw error;
          return this.callWorker(request, options);
        })
        .catch((error) => void console.warn(error)),
    );
  }

  private async callWorker(request: string, options: CallOptions): Promise<Uint8Array | undefined> {
    if (options.signal?.aborted) return undefined;
    const client = await this.getClient();
    if (options.signal?.aborted) return undefined;
    let graceTimer: ReturnType<typeof setTimeout> | undefined;
    const stopAfterGrace = () => {
      graceTimer = setTimeout(() => client.stop(), CANCEL_GRACE_MS);
    };
    options.signal?.addEventListener("abort", stopAfterGrace);
    try {
      return decodeReply(await client.call(request, options)).result as Uint8Array | undefined;
    } catch (error) {
      this.stop();
      throw error;
    } finally {
      options.signal?.removeEventListener("abort", stopAfterGrace);
      clearTimeout(graceTimer);
    }
  }

  private async getClient(): Promise<WorkerClient> {
    this.client ??= await startWorkerClient(() => {});
    return this.client;
  }

  /** Tasks run in turn, since a cancelled part may still be running when the next job arrives. */
  private enqueueTask<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.lastTask.then(() => {
      clearTimeout(this.idleTimer);
      return task();
    });
    const startIdleTimer = () => {
      this.idleTimer = setTimeout(() => this.stop(), IDLE_TIMEOUT_MS);
    };
    this.lastTask = result.then(startIdleTimer, startIdleTimer);
    return result;
  }

  private stop(): void {
    this.client?.stop();
    this.client = null;
  }
}

const workers: PoolWorker[] = [];

function getWorkers(count: number): PoolWorker[] {
  while (workers.length < count) workers.push(new PoolWorker());
  return workers.slice(0, count);
}

/** What Python needs to choose the number of parts. */
export function getPoolStatus(): { cores: number; memory_bytes: number; started: number } {
  const { hardwareConcurrency, deviceMemory } = navigator as Navigator & { deviceMemory?: number };
  const firstStopped = workers.findIndex((worker) => !worker.isStarted);
  return {
    cores: hardwareConcurrency || 1,
    memory_bytes: (deviceMemory ?? DEFAULT_MEMORY_GIB) * 2 ** 30,
    started: firstStopped < 0 ? workers.length : firstStopped,
  };
}

export function startPoolWorkers(count: number): void {
  for (const worker of getWorkers(count)) worker.start();
}

/** Resolves to the parts' outputs in order, or null if a part fails or `signal` aborts. */
export async function runPoolJob(
  { payload, part_count: count }: PoolJob,
  signal: AbortSignal,
  onProgress: NonNullable<CallOptions["onProgress"]>,
): Promise<Uint8Array[] | null> {
  const controller = new AbortController();
  signal.addEventListener("abort", () => controller.abort());
  const fractions = new Array<number>(count).fill(0);
  const estimates = new Array<number>(count).fill(0);
  const outputs = await Promise.all(
    getWorkers(count).map(async (worker, index) => {
      const output = await worker.runPart(JSON.stringify({ part: { index, count } }), {
        payload,
        signal: controller.signal,
        onProgress(fraction, estimate = 0) {
          if (controller.signal.aborted) return;
          [fractions[index], estimates[index]] = [fraction, estimate];
          onProgress(
            fractions.reduce((sum, each) => sum + each) / count,
            Math.max(...estimates) || undefined,
          );
        },
      });
      fractions[index] = 1;
      if (!output) controller.abort();
      return output;
    }),
  );
  return outputs.every((output) => output !== undefined) ? outputs : null;
}

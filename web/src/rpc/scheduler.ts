/**
 * Runs Python operations on the interactive worker one at a time, and restarts the worker if it terminates.
 * An operation that hands a job to the pool leaves the queue, and is repeated with the job's outputs.
 */
import { signal } from "@preact/signals";
import type { Message, Operations } from "../generated/types";
import {
  type CallOptions,
  StartupError,
  startWorkerClient,
  type WorkerClient,
  WorkerTerminatedError,
} from "../worker/client";
import { CANCEL_GRACE_MS, getPoolStatus, runPoolJob, startPoolWorkers } from "./pool";
import { decodeReply, type PoolJob, type Reply, type WorkerReply } from "./reply";

export type Operation = keyof Operations;
export type ArgumentsOf<Name extends Operation> = Operations[Name]["arguments"];
export type ResultOf<Name extends Operation> = Operations[Name]["result"];

export interface RunOptions {
  payload?: Uint8Array;
  /** Low priority: a foreground request preempts it, and it restarts afterwards. */
  background?: boolean;
  /** Replies with a time estimate instead of a result if the operation is slow. */
  requiresConfirmation?: boolean;
  signal?: AbortSignal;
  onProgress?: CallOptions["onProgress"];
}

interface PendingRequest extends RunOptions {
  operation: Operation;
  args: unknown;
  crashCount: number;
  /** False if the request has its own payload, or if the pool has failed to run one of its jobs. */
  canUsePool: boolean;
  /** The outputs of the request's finished pool jobs, in order. */
  poolOutputs: Uint8Array[];
  /** Repeating the request repeats its progress reports, so lower fractions are raised to this. */
  minProgress: number;
  resolve(reply: Reply<unknown>): void;
}

/** The abort reason for user cancellation. The worker is restarted if the request outlasts CANCEL_GRACE_MS. */
export const CANCEL = "cancel";

export const loadProgress = signal<number | null>(0);
export const startupError = signal<Message | null>(null);
export const pendingJobCount = signal(0);

/** Copies of the worker's files by id, sent again when the worker restarts. */
export const storedFiles = new Map<string, Uint8Array>();

const queue: PendingRequest[] = [];
let client: WorkerClient | null = null;
let running: { request: PendingRequest; interrupt: AbortController } | null = null;
/** It keeps the pool until it resolves, so that the blocked requests find its results in Python's caches. */
let poolOwner: { request: PendingRequest; interrupt: AbortController } | null = null;
const blocked = new Set<PendingRequest>();

function toErrorMessage(error: unknown): Message {
  const isStartupError = error instanceof StartupError;
  return {
    code: `page.failed_${isStartupError ? error.reason : "crashed"}`,
    values: { file: isStartupError ? error.file : "" },
  };
}

export async function startWorker(): Promise<void> {
  startupError.value = null;
  let newClient: WorkerClient | undefined;
  try {
    newClient = await startWorkerClient((fraction) => {
      if (loadProgress.peek() !== null) loadProgress.value = fraction;
    });
    for (const [id, payload] of storedFiles) {
      await newClient.call(JSON.stringify({ operation: "files.store_file", arguments: { id } }), { payload });
    }
    client = newClient;
    loadProgress.value = null;
    void runNextRequest();
  } catch (error) {
    newClient?.stop();
    startupError.value = toErrorMessage(error);
  }
}

export function runOperation<Name extends Operation>(
  operation: Name,
  args: ArgumentsOf<Name>,
  options: RunOptions = {},
): Promise<Reply<ResultOf<Name>>> {
  const initial = { crashCount: 0, canUsePool: !options.payload, poolOutputs: [], minProgress: 0 };
  return trackPending(
    () =>
      new Promise((resolve) =>
        enqueueRequest({
          ...options,
          ...initial,
          operation,
          args,
          resolve: resolve as PendingRequest["resolve"],
        }),
      ),
  );
}

/** Counts `callback` in `pendingJobCount` until its promise settles. */
export async function trackPending<Result>(callback: () => Promise<Result>): Promise<Result> {
  pendingJobCount.value = pendingJobCount.peek() + 1;
  try {
    return await callback();
  } finally {
    // Decrement after the caller has rendered or sent its next request, so that "ready" does not flicker.
    setTimeout(() => pendingJobCount.value--);
  }
}

function enqueueRequest(request: PendingRequest): void {
  request.signal?.addEventListener("abort", () => abortRequest(request));
  queue.push(request);
  scheduleRequest(request);
}

function scheduleRequest(request: PendingRequest): void {
  if (!request.background && running?.request.background) running.interrupt.abort();
  // Defer to a microtask, so that requests enqueued in the same tick are ordered by priority.
  queueMicrotask(runNextRequest);
}

function abortRequest(request: PendingRequest): void {
  if (running?.request === request) {
    running.interrupt.abort();
    if (request.signal?.reason === CANCEL)
      setTimeout(() => running?.request === request && client?.stop(), CANCEL_GRACE_MS);
    return;
  }
  if (queue.includes(request)) queue.splice(queue.indexOf(request), 1);
  blocked.delete(request);
  finishRequest(request, { cancelled: true });
  queueMicrotask(runNextRequest);
}

function finishRequest(request: PendingRequest, reply: Reply<unknown>): void {
  request.resolve(reply);
  if (poolOwner?.request === request) releasePool();
}

function releasePool(): void {
  poolOwner?.interrupt.abort();
  poolOwner = null;
  queue.push(...blocked);
  blocked.clear();
}

/** A foreground request takes the pool from a background one. */
function isPoolBusy(request: PendingRequest): boolean {
  return (
    poolOwner !== null &&
    poolOwner.request !== request &&
    Boolean(request.background || !poolOwner.request.background)
  );
}

async function runOnPool(request: PendingRequest, job: PoolJob): Promise<void> {
  poolOwner?.interrupt.abort();
  const interrupt = new AbortController();
  poolOwner = { request, interrupt };
  const [start, stop] = job.progress_range;
  reportProgress(request, start);
  const outputs = await runPoolJob(job, interrupt.signal, (fraction, estimate) =>
    reportProgress(request, start + fraction * (stop - start), estimate),
  );
  if (request.signal?.aborted) return;
  if (outputs) {
    request.poolOutputs.push(...outputs);
    request.minProgress = stop;
  } else if (!interrupt.signal.aborted) {
    // The interactive worker runs the job instead, and reports any error in it as usual.
    Object.assign(request, {
      canUsePool: false,
      poolOutputs: [],
      minProgress: 0,
      requiresConfirmation: false,
    });
    releasePool();
  }
  queue.unshift(request);
  scheduleRequest(request);
}

function reportProgress(request: PendingRequest, fraction: number, estimate?: number): void {
  request.onProgress?.(Math.max(fraction, request.minProgress), estimate);
}

async function runNextRequest(): Promise<void> {
  if (!client || running) return;
  const request = queue.find((queued) => !queued.background) ?? queue[0];
  if (!request) return;
  queue.splice(queue.indexOf(request), 1);
  running = { request, interrupt: new AbortController() };
  const reply = await executeRequest(client, request, running.interrupt.signal);
  running = null;
  if (reply.prestart_count) startPoolWorkers(reply.prestart_count);
  const isUnfinished = reply.cancelled || reply.blocked || reply.job;
  if (!isUnfinished) finishRequest(request, reply);
  else if (request.signal?.aborted) finishRequest(request, { cancelled: true });
  else if (reply.job) void runOnPool(request, reply.job);
  else if (reply.blocked && isPoolBusy(request)) blocked.add(request);
  else queue.unshift(request);
  // Delay background requests by one task, in case this reply triggers a foreground request.
  if (queue.every((queued) => queued.background)) setTimeout(runNextRequest);
  else queueMicrotask(runNextRequest);
}

function concatenateBytes(parts: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

async function executeRequest(
  worker: WorkerClient,
  request: PendingRequest,
  signal: AbortSignal,
): Promise<WorkerReply> {
  const message = JSON.stringify({
    operation: request.operation,
    arguments: request.args,
    ask_first: request.requiresConfirmation,
    pool: request.canUsePool ? { ...getPoolStatus(), busy: isPoolBusy(request) } : undefined,
  });
  try {
    const payload = request.poolOutputs.length ? concatenateBytes(request.poolOutputs) : request.payload;
    const onProgress = (fraction: number, estimate?: number) => reportProgress(request, fraction, estimate);
    return decodeReply(await worker.call(message, { payload, onProgress, signal }));
  } catch (error) {
    if (error instanceof StartupError) return { error: toErrorMessage(error), retryable: true };
    if (!(error instanceof WorkerTerminatedError)) {
      console.error(error);
      return { error: { code: "study.fault", values: {} } };
    }
    client = null;
    void startWorker();
    // Retry once on the new worker. A second crash is attributed to the request.
    const fatal = !request.signal?.aborted && ++request.crashCount > 1;
    return fatal ? { error: { code: "study.out_of_memory", values: {} } } : { cancelled: true };
  }
}

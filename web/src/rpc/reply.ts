import type { Message } from "../generated/types";

/** It has exactly one of `result`, `error`, `cancelled` and `estimate`. */
export interface Reply<Result> {
  result?: Result;
  error?: Message;
  /** The error is a failed download of a lazily loaded package. */
  retryable?: true;
  cancelled?: true;
  /** The estimated duration in seconds. */
  estimate?: number;
}

/** What Python may reply besides, which the scheduler handles. See knncore/app/pool.py. */
export interface WorkerReply extends Reply<unknown> {
  /** Run this on the pool, then repeat the request with the outputs. */
  job?: PoolJob;
  /** Repeat the request when the pool is free. */
  blocked?: true;
  /** Start this many pool workers for later requests. */
  prestart_count?: number;
}

export interface PoolJob {
  payload: Uint8Array;
  part_count: number;
  /** The fractions of the request's progress at which the job starts and stops. */
  progress_range: [number, number];
}

const TYPED_ARRAYS = { u1: Uint8Array, i2: Int16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export function decodeReply({ reply, buffers }: { reply: string; buffers: ArrayBuffer[] }): WorkerReply {
  if (!buffers.length) return JSON.parse(reply);
  return JSON.parse(reply, (_key, value) =>
    typeof value?.$buffer === "number" && value.$type in TYPED_ARRAYS
      ? new TYPED_ARRAYS[value.$type as keyof typeof TYPED_ARRAYS](buffers[value.$buffer] as ArrayBuffer)
      : value,
  );
}

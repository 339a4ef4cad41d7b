/** The page fetches the runtime's files for the worker, whose own requests can fail offline in Firefox. */

import { resolveAssetUrl } from "./edition";
import { StartupError } from "./errors";

export interface RuntimeFile {
  path: string;
  /** In bytes, as sent: every file is gzipped. */
  size: number;
}

/** Defined at build time by tools/runtime.py. */
declare const RUNTIME_FILES: {
  start: Record<"worker" | "interpreter" | "stdlib" | "numpy" | "knncore", RuntimeFile>;
  lazy: Record<string, RuntimeFile>;
};
export const FILES = RUNTIME_FILES;

const IDLE_TIMEOUT_MS = 30_000;

interface Download {
  received: number;
  content: Promise<ArrayBuffer>;
  onBytes?: () => void;
}

const downloads = new Map<RuntimeFile, Download>();
const failedFiles = new Set<RuntimeFile>();
let lastActivityTime = 0;

export function getBytesReceived(file: RuntimeFile): number {
  return downloads.get(file)?.received ?? 0;
}

/** Resolves to the decompressed content of `file`. Successful downloads are cached. */
export function loadRuntimeFile(file: RuntimeFile, onBytes?: () => void): Promise<ArrayBuffer> {
  const download: Download = downloads.get(file) ?? {
    received: 0,
    content: fetchDecompressed(file, (count) => {
      download.received += count;
      download.onBytes?.();
    }).catch((error) => {
      downloads.delete(file);
      failedFiles.add(file);
      throw error;
    }),
  };
  download.onBytes = onBytes;
  downloads.set(file, download);
  return download.content;
}

async function fetchDecompressed(file: RuntimeFile, onBytes: (count: number) => void): Promise<ArrayBuffer> {
  // On a slow connection one file may wait for others, so time out only when no file receives data.
  const controller = new AbortController();
  lastActivityTime = performance.now();
  const watchdog = setInterval(
    () => performance.now() - lastActivityTime > IDLE_TIMEOUT_MS && controller.abort(),
    1000,
  );
  const throwNoResponse = (): never => {
    throw new StartupError("no_answer", file.path);
  };
  try {
    // Bypass the HTTP cache on a retry, because it may hold the corrupt copy.
    const cache = failedFiles.has(file) ? "reload" : "default";
    const response = await fetch(resolveAssetUrl(file.path), { cache, signal: controller.signal }).catch(
      throwNoResponse,
    );
    if (response.status >= 500) throwNoResponse();
    if (!response.ok || !response.body) throw new StartupError("missing_file", file.path);
    const reader = response.body.getReader();
    let truncated = false;
    const compressed = new ReadableStream({
      async pull(stream) {
        const { value } = await reader.read().catch((error) => {
          truncated = true;
          throw error;
        });
        if (!value) return stream.close();
        lastActivityTime = performance.now();
        onBytes(value.length);
        stream.enqueue(value);
      },
      cancel: () => reader.cancel(),
    });
    // gzip's checksum finds damage even on plain http, where the browser offers no hashing.
    return await new Response(compressed.pipeThrough(new DecompressionStream("gzip")))
      .arrayBuffer()
      .catch(() => {
        throw new StartupError(truncated ? "no_answer" : "damaged_file", file.path);
      });
  } finally {
    clearInterval(watchdog);
  }
}

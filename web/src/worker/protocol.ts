/** The messages exchanged between the page and the worker. */

export interface RawReply {
  reply: string;
  buffers: ArrayBuffer[];
}

export type CallResult =
  | { kind: "reply"; reply: RawReply }
  | { kind: "exception"; details: string; missingModule?: string }
  | { kind: "fatal"; details: string };

/** Posted on the same channel as replies, so that it cannot arrive after its call has ended. */
export interface ProgressReport {
  progress: number;
  /** The estimated total duration in seconds, reported only for slow calls. */
  estimate?: number;
}

export interface WorkerApi {
  /** Starts the interpreter, unless it is running. False if this browser can't run it. */
  boot(wasm: ArrayBuffer, stdlib: ArrayBuffer): Promise<boolean>;
  /** Replaces any earlier session. `probe` is a token that stays valid meanwhile. */
  startSession(packs: ArrayBuffer[], probe: string): void;
  install(pack: ArrayBuffer): void;
  /**
   * `token` is a blob URL that the page revokes to cancel. A busy worker gets no messages, and shared
   * memory needs headers that static hosts don't send, but it can still see whether a URL is there.
   */
  call(request: string, payload: Uint8Array | undefined, token: string): CallResult;
}

/** Reactive queries. While a query has subscribers, it runs again whenever its arguments change. */
import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Message } from "../generated/types";
import { type ArgumentsOf, CANCEL, type Operation, type ResultOf, runOperation } from "./scheduler";

export interface QueryStatus<Result> {
  /** While `pending`, the previous request's result, provided that the scope is unchanged. */
  result?: Result;
  error?: Message;
  /** The error may be transient, so the UI offers a retry through `start`. */
  retryable?: boolean;
  pending?: boolean;
  /** Set while the query waits for `start`: the estimated duration, or 0 after cancellation. */
  deferredSeconds?: number;
}

export interface Query<Result> {
  status: ReadonlySignal<QueryStatus<Result>>;
  result: ReadonlySignal<Result | undefined>;
  progress: ReadonlySignal<number | null>;
  start(): void;
  cancel(): void;
}

export interface QueryOptions {
  /** Runs in the background, and requires confirmation if its estimated duration is long. */
  slow?: boolean;
  /** A stale result is shown during a pending request only while this value is unchanged. */
  scope?: () => unknown;
  /** Shows a superseded reply until the latest one arrives, for example during a drag. */
  continuous?: boolean;
}

/** Creates a query for `operation`. It sends no request while `args` returns null. */
export function createQuery<Name extends Operation>(
  operation: Name,
  args: () => ArgumentsOf<Name> | null,
  options: QueryOptions = {},
): Query<ResultOf<Name>> {
  const request = computed(() => JSON.stringify(args()));
  const scope = computed(() => JSON.stringify(options.scope?.()));
  const progress = signal<number | null>(null);
  let controller = new AbortController();
  let disposeEffect = () => {};

  const latest = signal<{ request?: string; scope?: string; status: QueryStatus<ResultOf<Name>> }>(
    { status: {} },
    {
      watched() {
        // An effect cannot be created inside a signal's `watched` callback.
        queueMicrotask(() => {
          disposeEffect();
          if (latest.peek().status.retryable) latest.value = { status: {} };
          disposeEffect = effect(() => {
            const currentRequest = request.value;
            untracked(() => {
              abortRequest();
              if (currentRequest !== "null" && currentRequest !== latest.value.request)
                void sendRequest(Boolean(options.slow));
            });
          });
        });
      },
      unwatched() {
        queueMicrotask(() => {
          disposeEffect();
          abortRequest();
        });
      },
    },
  );

  function abortRequest(reason?: string): void {
    controller.abort(reason);
    progress.value = null;
  }

  async function sendRequest(requiresConfirmation: boolean): Promise<void> {
    const sent = { request: request.peek(), scope: scope.peek() };
    controller = new AbortController();
    const { signal } = controller;
    const reply = await runOperation(operation, JSON.parse(sent.request), {
      background: requiresConfirmation,
      requiresConfirmation,
      signal,
      onProgress(fraction) {
        if (!signal.aborted) progress.value = fraction;
      },
    });
    if (!signal.aborted) {
      progress.value = null;
      latest.value = {
        ...sent,
        status: {
          result: reply.result,
          error: reply.error,
          retryable: reply.retryable,
          deferredSeconds: reply.estimate,
        },
      };
    } else if (options.continuous && reply.result !== undefined && signal.reason !== CANCEL) {
      // If the arguments reverted to those of the cached result, no newer reply will follow.
      if (latest.peek().request === request.peek()) return;
      latest.value = { scope: sent.scope, status: { result: reply.result } };
    }
  }

  const status = computed((): QueryStatus<ResultOf<Name>> => {
    const cached = latest.value;
    if (cached.request === request.value) return cached.status;
    const stale = cached.scope === scope.value ? cached.status : {};
    return { result: stale.result, error: stale.error, pending: request.value !== "null" };
  });

  return {
    status,
    result: computed(() => status.value.result),
    progress,
    start() {
      abortRequest();
      latest.value = { status: {} };
      void sendRequest(false);
    },
    cancel() {
      abortRequest(CANCEL);
      latest.value = { request: request.peek(), status: { deferredSeconds: 0 } };
    },
  };
}

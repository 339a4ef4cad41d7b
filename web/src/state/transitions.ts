/** State changes whose rules are in Python. */
import type { ColumnOverride, Fix, Message, ReadOptions, Settings, State } from "../generated/types";
import { runOperation, trackPending } from "../rpc/scheduler";
import { errorMessage } from "../rpc/task";
import { settings, state, stateGeneration, updateState } from "./store";

type Transition = (current: State) => Promise<{ result?: Partial<State>; error?: Message }>;

let queue = Promise.resolve();
let pendingCount = 0;

/** Transitions run in order, each on the result of the previous one. */
export function enqueueTransition(transition: Transition): Promise<void> {
  pendingCount++;
  queue = queue.then(() => applyTransition(transition)).finally(() => pendingCount--);
  return trackPending(() => queue);
}

async function applyTransition(transition: Transition): Promise<void> {
  const before = state.peek();
  const generation = stateGeneration;
  const { result, error } = await transition(before);
  if (error) errorMessage.value = error;
  if (!result || generation !== stateGeneration) return;
  // Only the parts that the transition changed, since the user may have changed others meanwhile.
  const keys = Object.keys({ ...before, ...result }) as (keyof State)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(result[key]));
  updateState(Object.fromEntries(changed.map((key) => [key, result[key]])));
}

/** An undefined value returns that setting to its default. */
export function changeSettings(change: Settings): void {
  // Without an origin, a new split or a new positive class no rule applies, so a slider needn't wait for the worker.
  if (!pendingCount && !settings.peek().origin && !("split" in change || "positive" in change)) {
    updateState({ settings: { ...settings.peek(), ...change } });
    return;
  }
  const cleared = Object.keys(change).filter((name) => change[name as keyof Settings] === undefined);
  void enqueueTransition((current) =>
    runOperation("headline.change_settings", { state: current, change, cleared }),
  );
}

export function changeColumns(numbers: number[], override: ColumnOverride): Promise<void> {
  const change = Object.fromEntries(numbers.map((number) => [number, override]));
  return enqueueTransition((current) => runOperation("data.change_columns", { state: current, change }));
}

/** Applies a warning's fix as one change. */
export function applyFix({ columns, settings: change = {} }: Fix): Promise<void> {
  return enqueueTransition(async (current) => {
    const reply = columns
      ? await runOperation("data.change_columns", { state: current, change: columns })
      : { result: current };
    return reply.result
      ? runOperation("headline.change_settings", { state: reply.result, change, cleared: [] })
      : reply;
  });
}

export function resetColumnOverrides(): Promise<void> {
  return enqueueTransition((current) => runOperation("data.reset_columns", { state: current }));
}

export function changeReadOptions(reading: ReadOptions): Promise<void> {
  return enqueueTransition((current) => runOperation("data.change_reading", { state: current, reading }));
}

/**
 * Computes the report's plot and curves while the worker is idle, because the browser's own Print menu lays
 * out the page without waiting.
 */
import { computed, effect, signal } from "@preact/signals";
import { pendingJobCount } from "../rpc/scheduler";
import { datasetKey } from "../state/datasets";
import { errorQuery, features, isAwaitingTarget, overviewQuery } from "../state/results";
import { state } from "../state/store";
import { predictedAgainstActualQuery, rankingQuery, validationCurveQuery } from "../views/test/queries";
import { printRegionsQuery } from "./PrintPlot";

/** The pause after a change, which keeps the worker free during a drag. */
const IDLE_DELAY_MS = 1000;
/** A new dataset of up to this many cells needs no pause. */
const SMALL_CELL_COUNT = 20_000;
/** Beyond this, speculative work would delay the user's own requests. */
const MAX_CELL_COUNT = 2_000_000;

/** Subscribes to the queries that only the report needs, and returns a function that unsubscribes. */
export function subscribeToReportQueries(): () => void {
  const queries = [printRegionsQuery, validationCurveQuery, rankingQuery, predictedAgainstActualQuery];
  return effect(() => void queries.map((query) => query.status.value));
}

export function startReportPrefetch(): void {
  const cellCount = computed(() => (overviewQuery.result.value?.rows ?? 0) * features.value.length);
  const hasPaused = signal(false);
  let [isNewDataset, previousKey] = [true, datasetKey.peek()];
  let unsubscribe: (() => void) | undefined;

  state.subscribe(() => {
    unsubscribe?.();
    unsubscribe = undefined;
    [isNewDataset, previousKey] = [datasetKey.peek() !== previousKey, datasetKey.peek()];
  });
  effect(() => {
    void state.value;
    hasPaused.value = false;
    const timer = setTimeout(() => {
      hasPaused.value = true;
    }, IDLE_DELAY_MS);
    return () => clearTimeout(timer);
  });
  effect(() => {
    const isDue = hasPaused.value || (cellCount.value <= SMALL_CELL_COUNT && isNewDataset);
    // If the error itself awaits confirmation, the curves would take longer still.
    const { pending, deferredSeconds } = errorQuery.status.value;
    const isIdle =
      !pendingJobCount.value && !pending && deferredSeconds === undefined && !isAwaitingTarget.value;
    if (isDue && isIdle && cellCount.value <= MAX_CELL_COUNT) unsubscribe ??= subscribeToReportQueries();
  });
}

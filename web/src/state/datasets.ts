/** The datasets opened in this tab, each with its latest state. */
import { computed, signal } from "@preact/signals";
import type { Settings, State } from "../generated/types";
import { DEFAULT_SOURCE, getDatasetKey, replaceState, state, switchSource } from "./store";

/** A finished search, from whose record Python restores the result without searching again. */
export interface TuningRun {
  configKey: string;
  goal: Settings["goal"];
  record: Settings["tuning_record"];
}

/** By dataset key, in the order of opening. */
export const datasetStates = signal<Record<string, State>>({});
/** By dataset key, the controls that its links and projects hide. */
export const sharedHiddenControls = signal<Record<string, State["hidden"]>>({});
/** By dataset key, its latest searches, whether or not they were applied. The newest is first. */
export const tuningRuns = signal<Record<string, TuningRun[]>>({});
/** Dataset keys, with the most recently used last. */
export const recentKeys = signal<string[]>([]);

export const datasetKey = computed(() => getDatasetKey(state.value));

export function getDatasetState(key: string): State | undefined {
  return Object.hasOwn(datasetStates.peek(), key) ? datasetStates.peek()[key] : undefined;
}

export function trackDatasets(): void {
  state.subscribe((current) => {
    const key = getDatasetKey(current);
    if (!key) return;
    datasetStates.value = { ...datasetStates.peek(), [key]: current };
    recentKeys.value = [...recentKeys.peek().filter((other) => other !== key), key];
  });
}

export function setSharedHiddenControls(hidden: State["hidden"]): void {
  const key = datasetKey.peek();
  if (key) sharedHiddenControls.value = { ...sharedHiddenControls.peek(), [key]: hidden };
}

/** Restores the dataset's latest state in the current view, or else loads the sample whose id is `key`. */
export function selectDataset(key: string): void {
  const { view, language, hidden } = state.peek();
  const latest = getDatasetState(key);
  if (latest) replaceState({ ...latest, view, language, hidden });
  else switchSource({ sample: key });
}

/** The most recently used state outside a lesson. */
export function getStateBeforeLesson(): State | undefined {
  return recentKeys
    .peek()
    .map(getDatasetState)
    .findLast((recent) => !recent?.lesson);
}

/** Removes the current dataset, and selects the one that was used before it. */
export function removeCurrentDataset(): void {
  const key = datasetKey.peek() ?? "";
  const { [key]: _state, ...otherStates } = datasetStates.peek();
  const { [key]: _hidden, ...otherHidden } = sharedHiddenControls.peek();
  const { [key]: _runs, ...otherRuns } = tuningRuns.peek();
  datasetStates.value = otherStates;
  tuningRuns.value = otherRuns;
  sharedHiddenControls.value = otherHidden;
  recentKeys.value = recentKeys.peek().filter((other) => other !== key);
  const previous = getStateBeforeLesson();
  selectDataset(((previous && getDatasetKey(previous)) ?? DEFAULT_SOURCE.sample) as string);
}

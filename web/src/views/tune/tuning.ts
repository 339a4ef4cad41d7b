/** The tuning configuration and query. */
import { computed, signal } from "@preact/signals";
import { GOALS } from "../../generated/constants";
import type { ExperimentConfig, Settings } from "../../generated/types";
import { createQuery } from "../../rpc/query";
import { runTask } from "../../rpc/task";
import { datasetKey, datasetStates, tuningRuns } from "../../state/datasets";
import { experimentConfig, settingsQuery } from "../../state/results";
import { settings } from "../../state/store";

export type Objective = NonNullable<Settings["goal"]>;

/**
 * The objective enters the state only with its tuned settings, because it determines how they are evaluated.
 */
export const selectedObjective = signal<Objective | null>(null);

/** Regression has one objective, and AUC needs a positive class. */
export const availableObjectives = computed((): Objective[] => {
  const resolved = settingsQuery.result.value;
  if (resolved?.task === "regression") return ["error"];
  return GOALS.filter((goal) => goal !== "auc" || !resolved || resolved.positive !== null);
});

const finishedRuns = computed(() => tuningRuns.value[datasetKey.value ?? ""] ?? []);

export const objective = computed(() => {
  const preferred = selectedObjective.value ?? settings.value.goal ?? finishedRuns.value[0]?.goal ?? "error";
  return availableObjectives.value.includes(preferred) ? preferred : "error";
});

/** Only the settings that affect tuning, so that the result stays valid when k or the weights change. */
const tuningConfig = computed((): ExperimentConfig | null => {
  if (!experimentConfig.value) return null;
  const { source, second, settings: current } = experimentConfig.value;
  const { split, seed, grouping, positive, tuning_scale } = current;
  return {
    source,
    settings: { split, seed, grouping, positive, tuning_scale, goal: objective.value },
    second: split === "test" ? second : undefined,
  };
});
const tuningKey = computed(() => JSON.stringify(tuningConfig.value));

/** Requested only for a finished or an applied search, whose record spares Python a new one. */
export const tuningQuery = createQuery(
  "tune.run_tuning",
  () => {
    const isApplied =
      settings.value.origin === "tuned" && objective.value === (settings.value.goal ?? "error");
    const run = finishedRuns.value.find(({ configKey }) => configKey === tuningKey.value);
    const config = tuningConfig.value;
    if (!config || !(run || isApplied)) return null;
    const record = run ? run.record : settings.value.tuning_record;
    return { config: { ...config, settings: { ...config.settings, tuning_record: record } } };
  },
  { slow: true, scope: () => tuningKey.value },
);

/** Whether the chart shows the weights in effect, where they differ from the learned ones. */
export const prefersCurrentWeights = signal(false);

export async function startTuning(): Promise<void> {
  const [config, configKey, key] = [tuningConfig.peek(), tuningKey.peek(), datasetKey.peek()];
  if (!config || !key) return;
  const result = await runTask({ code: "tuning.working", values: {} }, "tune.run_tuning", { config });
  // The file may have been closed meanwhile.
  if (!result || !(key in datasetStates.peek())) return;
  const run = { configKey, goal: config.settings.goal, record: result.settings.tuning_record };
  const others = tuningRuns.peek()[key]?.filter((other) => other.configKey !== configKey) ?? [];
  tuningRuns.value = { ...tuningRuns.peek(), [key]: [run, ...others].slice(0, GOALS.length) };
  prefersCurrentWeights.value = false;
  if (configKey === tuningKey.peek() && tuningQuery.status.peek().deferredSeconds !== undefined)
    tuningQuery.start();
}

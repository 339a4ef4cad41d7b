/** The results that every view shares. */
import { computed } from "@preact/signals";
import type { EvaluationSummary, ExperimentConfig, RegressionSummary } from "../generated/types";
import { createQuery, type Query, type QueryOptions } from "../rpc/query";
import type { ArgumentsOf, Operation } from "../rpc/scheduler";
import { caseValues, selectState, settings, source, view } from "./store";

const secondFile = selectState("second");
const getSourceId = () => source.value.sample ?? source.value.file?.id;

/** False while a link is being read, or is waiting for its file. */
export const hasData = computed(() => getSourceId() !== undefined);

export const overviewQuery = createQuery(
  "data.describe_dataset",
  () => (hasData.value ? { source: source.value } : null),
  {
    scope: getSourceId,
  },
);

/** Null until the data has been read. */
export const experimentConfig = computed((): ExperimentConfig | null => {
  const { result, pending } = overviewQuery.status.value;
  return result && !pending
    ? { source: source.value, settings: settings.value, second: secondFile.value }
    : null;
});

/**
 * Creates a query that takes `experimentConfig`. Its stale result is discarded when the columns or classes
 * change.
 */
export function createExperimentQuery<Name extends Operation>(
  operation: Name,
  getArguments: () => Omit<ArgumentsOf<Name>, "config"> | null,
  options: QueryOptions = {},
) {
  const scope = () => [getSourceId(), source.value.reading, source.value.columns];
  return createQuery(
    operation,
    () => {
      const rest = experimentConfig.value && getArguments();
      return rest && ({ config: experimentConfig.value, ...rest } as ArgumentsOf<Name>);
    },
    { scope, ...options },
  );
}

export const settingsQuery = createExperimentQuery("headline.get_settings", () => ({}));
export const predictionQuery = createExperimentQuery(
  "headline.get_prediction",
  () => ({ case: caseValues.value }),
  {
    continuous: true,
  },
);

export const isRegression = computed(() => overviewQuery.result.value?.task === "regression");

/** Continuous, so that it follows the threshold slider. It is idle for regression. */
export const evaluationQuery = createExperimentQuery(
  "headline.get_evaluation",
  () => (isRegression.value ? null : {}),
  { slow: true, continuous: true },
);
/** It is idle for classification. */
export const regressionQuery = createExperimentQuery(
  "headline.get_regression_evaluation",
  () => (isRegression.value ? {} : null),
  { slow: true },
);

const getErrorQuery = () => (isRegression.value ? regressionQuery : evaluationQuery);

/** The one of `evaluationQuery` and `regressionQuery` that serves the current task. */
export const errorQuery: Query<EvaluationSummary | RegressionSummary> = {
  status: computed(() => getErrorQuery().status.value),
  result: computed(() => getErrorQuery().result.value),
  progress: computed(() => getErrorQuery().progress.value),
  start: () => getErrorQuery().start(),
  cancel: () => getErrorQuery().cancel(),
};

export const target = computed(() =>
  overviewQuery.result.value?.columns.find(({ role }) => role === "label"),
);

export const isTargetUncertain = computed(() => {
  const data = overviewQuery.result.value;
  if (!data || data.target_status === "certain") return false;
  // Pixels are no candidates, so the only other column leaves nothing to ask.
  return data.target_candidates.length > (data.image_shape ? 1 : 0);
});

/** Results for an arbitrary target would mislead, so only the Data view is shown until there is an answer. */
export const isAwaitingTarget = computed(
  () =>
    isTargetUncertain.value &&
    overviewQuery.result.value?.target_status === "ambiguous" &&
    view.value !== "data",
);

/** The resolved settings, optimistically updated with changes that the worker has not yet confirmed. */
export const effectiveSettings = computed(
  () => settingsQuery.result.value && { ...settingsQuery.result.value, ...settings.value },
);

export const features = computed(
  () => overviewQuery.result.value?.columns.filter((column) => column.role === "feature") ?? [],
);

/** The Test view's queries, other than the evaluation. */
import { computed, signal } from "@preact/signals";
import { createQuery } from "../../rpc/query";
import { createExperimentQuery, experimentConfig, isRegression, settingsQuery } from "../../state/results";
import { selectState, source } from "../../state/store";
import { changeSettings } from "../../state/transitions";

export const isTestedInSecondFile = computed(() => settingsQuery.result.value?.split === "test");

export const longCurve = selectState("long_curve");

/** The request omits k and origin, so that selecting a k on the curve does not recompute it. */
export const validationCurveQuery = createQuery(
  "test.get_validation_curve",
  () => {
    if (!experimentConfig.value) return null;
    const settings = { ...experimentConfig.value.settings, k: undefined, origin: undefined };
    return { config: { ...experimentConfig.value, settings }, long: longCurve.value ?? false };
  },
  { slow: true, scope: () => [source.value.sample ?? source.value.file, source.value.columns] },
);

export const scalingQuery = createExperimentQuery("test.compare_scaling", () => ({}), { slow: true });

/** The request omits what can't change the scores, so that moving the threshold does not recompute them. */
export const rankingQuery = createQuery(
  "threshold.get_ranking_curves",
  () => {
    const config = experimentConfig.value;
    if (!config || !settingsQuery.result.value?.positive) return null;
    const { origin, goal } = config.settings;
    const isTuned = origin === "tuned";
    // A tuned threshold is part of the settings that identify the nested estimate.
    const threshold = isTuned && goal === "balanced" ? config.settings.threshold : undefined;
    const settings = { ...config.settings, threshold, origin: isTuned ? origin : undefined };
    return { config: { ...config, settings } };
  },
  { slow: true, scope: () => [source.value, settingsQuery.result.value?.positive] },
);

/** Marks the estimate as selected on the tested rows. */
export function selectThreshold(threshold: number): void {
  changeSettings({ threshold, origin: "threshold" });
}

export const predictedAgainstActualQuery = createExperimentQuery(
  "residuals.get_predicted_against_actual",
  () => (isRegression.value ? {} : null),
  { slow: true },
);

/** A cell of the confusion matrix, a true class, or with neither, all the mistakes. */
export interface RowFilter {
  truth: number | null;
  predicted: number | null;
}

export const ALL_ERRORS: RowFilter = { truth: null, predicted: null };

const listing = signal({ ...ALL_ERRORS, page: 1 });
export const rowFilter = computed((): RowFilter => listing.value);
export const testedRowsQuery = createExperimentQuery(
  "test.list_tested_rows",
  () => (isRegression.value ? null : listing.value),
  {
    slow: true,
  },
);
export const largestErrorsQuery = createExperimentQuery(
  "residuals.list_largest_errors",
  () => (isRegression.value ? { page: listing.value.page } : null),
  { slow: true },
);

export function setRowFilter({ truth: trueLabel, predicted }: RowFilter, page = 1): void {
  listing.value = { truth: trueLabel, predicted, page };
}

// Class indices are not valid across sources.
source.subscribe(() => setRowFilter(ALL_ERRORS));

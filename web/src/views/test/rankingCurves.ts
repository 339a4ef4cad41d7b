/** The coordinates of the gains, ROC and precision-recall curves. */
import type { EvaluationSummary, RankingStep, RankingSummary } from "../../generated/types";
import { countPredictions, getConfusionCount } from "./confusion";

export const CURVE_KINDS = ["gains", "roc", "precision"] as const;
export type CurveKind = (typeof CURVE_KINDS)[number];

export type Counts = Omit<RankingStep, "threshold">;
export type Point = [x: number, y: number];

/** The counts of the evaluation's own predictions, which also covers a threshold that differs by fold. */
export function getPredictedCounts(result: EvaluationSummary, positiveLabel: string): Counts {
  const label = result.classes.findIndex((scores) => scores.label === positiveLabel);
  const truePositives = getConfusionCount(result, label, label);
  return { true_positives: truePositives, false_positives: countPredictions(result, label) - truePositives };
}

/** Both coordinates are fractions. The precision of an empty selection is drawn as the first step's. */
export function toPoint(kind: CurveKind, ranking: RankingSummary, counts: Counts): Point {
  const { n_positive, n_negative, steps } = ranking;
  const selectedCount = counts.true_positives + counts.false_positives;
  const recall = counts.true_positives / n_positive;
  if (kind === "gains") return [selectedCount / (n_positive + n_negative), recall];
  if (kind === "roc") return [counts.false_positives / n_negative, recall];
  if (selectedCount || !steps[0]) return [recall, counts.true_positives / selectedCount];
  return [0, toPoint(kind, ranking, steps[0])[1]];
}

export function listCurvePoints(kind: CurveKind, ranking: RankingSummary): Point[] {
  const origin = { true_positives: 0, false_positives: 0 };
  const points = [origin, ...ranking.steps].map((counts) => toPoint(kind, ranking, counts));
  // Linear interpolation overstates precision, so that curve is a step function.
  if (kind !== "precision") return points;
  return points.flatMap(([x, y], index): Point[] => [
    [points[index - 1]?.[0] ?? 0, y],
    [x, y],
  ]);
}

/** The expected curve of a random ranking. */
export function listChancePoints(kind: CurveKind, { n_positive, n_negative }: RankingSummary): Point[] {
  const prevalence = n_positive / (n_positive + n_negative);
  return [0, 1].map((x) => [x, kind === "precision" ? prevalence : x]);
}

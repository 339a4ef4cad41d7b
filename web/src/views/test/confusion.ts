import type { EvaluationSummary } from "../../generated/types";

const MAX_MATRIX_CLASSES = 30;

/** Whether the confusion matrix is too large to draw. */
export function hasManyClasses(result: EvaluationSummary): boolean {
  return result.classes.length > MAX_MATRIX_CLASSES;
}

export function getConfusionCount(result: EvaluationSummary, trueLabel: number, predicted: number): number {
  return result.confusion[trueLabel * result.classes.length + predicted] ?? 0;
}

/** How many tested rows were predicted to be of this class. */
export function countPredictions(result: EvaluationSummary, label: number): number {
  return result.classes.reduce((sum, _, trueLabel) => sum + getConfusionCount(result, trueLabel, label), 0);
}

export interface ErrorCell {
  truth: number;
  predicted: number;
  count: number;
}

/** The nonzero off-diagonal cells, by descending count. */
export function findErrorCells({ confusion, classes }: EvaluationSummary): ErrorCell[] {
  const cells: ErrorCell[] = [];
  confusion.forEach((count, cell) => {
    if (count && cell % (classes.length + 1))
      cells.push({ truth: Math.floor(cell / classes.length), predicted: cell % classes.length, count });
  });
  return cells.sort((a, b) => b.count - a.count);
}

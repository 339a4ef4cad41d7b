import { formatNumber, formatPercent } from "../../i18n/numbers";
import { isRegression } from "../../state/results";

/** Formats an RMSE or an error rate, according to the task. */
export function formatError(value: number): string {
  return isRegression.value ? formatNumber(value, 3) : formatPercent(value);
}

export function formatResidual(residual: number): string {
  return `${residual > 0 ? "+" : ""}${formatNumber(residual, 3)}`;
}

/** The main evaluation metrics, each with its meaning and formula. */
import type { EvaluationSummary, RegressionSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";
import type { Metric } from "./Metrics";

const Z_95 = 1.959964;

export function listErrorRateMetrics(result: EvaluationSummary): Metric[] {
  const { errors, tested, error_rate, accuracy, baseline } = result;
  const [low, high] = result.interval.map(formatPercent);
  const label = translateName(result.baseline_label);
  const majorityCount = result.classes.find((scores) => scores.label === result.baseline_label)?.support ?? 0;
  const values = { errors, tested, right: tested - errors, low, high, label, commonest: majorityCount };
  const root = `√(${errors} × ${tested - errors} ÷ ${tested} + 1.96² ÷ 4)`;
  // Correlated errors widen the interval, so the formula for independent rows would not give it.
  const halfWidth = (Z_95 * Math.sqrt(errors * accuracy + Z_95 ** 2 / 4)) / (tested + Z_95 ** 2);
  const isWidened = (result.interval[1] ?? 0) - (result.interval[0] ?? 0) > 2 * halfWidth + 1e-5;
  const wilsonFormula = `(${errors} + 1.96² ÷ 2 ± 1.96 × ${root}) ÷ (${tested} + 1.96²)`;
  return (
    [
      ["error", formatPercent(error_rate), `${errors} ÷ ${tested}`],
      ["accuracy", formatPercent(accuracy), `(${tested} − ${errors}) ÷ ${tested}`],
      ["interval", `${low}–${high}`, isWidened ? undefined : wilsonFormula],
      ["baseline", formatPercent(baseline), `(${tested} − ${majorityCount}) ÷ ${tested}`],
    ] as const
  ).map(([name, value, formula]) => ({
    name,
    value,
    formula,
    title: t(`test.${name}`),
    caption: t(`test.${name}_caption`, values),
    meaning: formula ? t(`test.${name}_meaning`, values) : t("test.interval_related", values),
  }));
}

export function listRegressionMetrics(result: RegressionSummary): Metric[] {
  const [low, high] = result.interval.map((limit) => formatNumber(limit, 3));
  const values = { rmse: result.rmse, mae: result.mae, r2: result.r2, mean: result.baseline };
  return (["rmse", "mae", "r2", "mean"] as const).map((name) => ({
    name,
    value: values[name] === null ? "–" : formatNumber(values[name], 3),
    title: t(`test.${name}`),
    caption: t(`test.${name}_caption`, { low, high }),
    meaning: t(`test.${name}_meaning`, { tested: result.tested }),
  }));
}

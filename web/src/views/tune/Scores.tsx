/** The default and the tuned value of the metric that tuning optimized. */
import type { TuningSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";

export function formatMetric(metric: TuningSummary["metric"], value: number): string {
  if (metric === "auc") return value.toFixed(3);
  return metric === "rmse" ? formatNumber(value, 3) : formatPercent(value);
}

export function Scores({ result }: { result: TuningSummary }) {
  const { metric, tested } = result;
  return (
    <div class="tune-scores">
      {(["default", "tuned"] as const).map((side) => (
        <p key={side} class={`tune-score ${side}`} data-testid={`${side}-score`}>
          <span>{t(`tuning.${side}`)}</span> <strong>{formatMetric(metric, result[side].value)}</strong>{" "}
          <span>
            {metric === "error_rate"
              ? t("page.errors_of", { errors: result[side].errors, tested })
              : t(`tuning.metric_${metric}`)}
          </span>
        </p>
      ))}
    </div>
  );
}

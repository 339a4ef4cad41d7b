/** The default and the tuned settings side by side, with every metric that applies. */
import type { ResolvedSettings, TuningEntry, TuningSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { formatMetric } from "./Scores";

type Row = [heading: string, format: (entry: TuningEntry) => string];

function describeWeights({ feature_weights }: ResolvedSettings): string {
  const weights = Object.values(feature_weights);
  if (weights.every((weight) => weight === 1)) return t("tuning.weights_equal");
  return t("tuning.weights_learned", { used: weights.filter(Boolean).length, count: weights.length });
}

function listRows({ tuned }: TuningSummary): Row[] {
  const rows: Row[] = [
    ["k", ({ settings }) => String(settings.k)],
    [t("settings.metric"), ({ settings }) => t(`settings.metric_${settings.metric}`)],
    [t("settings.scale"), ({ settings }) => t(`settings.scale_${settings.scale}`)],
    [t("settings.weights"), ({ settings }) => t(`settings.weights_${settings.weights}`)],
    [t("tuning.weights"), ({ settings }) => describeWeights(settings)],
  ];
  if (tuned.settings.threshold !== null)
    rows.push([
      t("tuning.threshold"),
      ({ settings: { threshold } }) => (threshold === null ? "–" : formatPercent(threshold)),
    ]);
  for (const metric of ["error_rate", "rmse", "balanced_error", "auc"] as const) {
    if (tuned[metric] === null) continue;
    const format = (value = 0) => formatMetric(metric, value);
    rows.push([t(`tuning.metric_${metric}`), (entry) => format(entry[metric] ?? undefined)]);
    if (metric === "error_rate" || metric === "rmse")
      rows.push([
        t("tuning.interval"),
        ({ interval }) => t("settings.range", { low: format(interval[0]), high: format(interval[1]) }),
      ]);
  }
  return rows;
}

export function SettingsTable({ result }: { result: TuningSummary }) {
  return (
    <table aria-label={t("tuning.compare_settings")}>
      <thead>
        <tr>
          <th scope="col">{t("tuning.setting")}</th>
          <th scope="col">{t("tuning.default")}</th>
          <th scope="col">{t("tuning.tuned")}</th>
        </tr>
      </thead>
      <tbody>
        {listRows(result).map(([heading, format]) => (
          <tr key={heading}>
            <th scope="row">{heading}</th>
            <td>{format(result.default)}</td>
            <td class={format(result.tuned) === format(result.default) ? undefined : "differs"}>
              {format(result.tuned)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The result of tuning, compared with the default settings on the same rows. */
import { Notes } from "../../components/Notes";
import { Warnings } from "../../components/Warnings";
import type { ResolvedSettings, TuningSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { isHidden, settings, updateState } from "../../state/store";
import { ApplyButton } from "./ApplyButton";
import { Scores } from "./Scores";
import { SettingsTable } from "./SettingsTable";
import { startTuning } from "./tuning";

function crossValidate(): void {
  // `changeSettings` is asynchronous, and tuning must start with the new split.
  updateState({ settings: { ...settings.peek(), split: "cv:5" } });
  void startTuning();
}

function describeSettings({ k, metric, scale, threshold }: ResolvedSettings): string {
  const parts = [`k = ${k}`, t(`settings.metric_${metric}`), t(`test.scaling_${scale}`)];
  if (threshold !== null) parts.push(`${t("tuning.threshold")} ${formatPercent(threshold)}`);
  return t("tuning.tuned_settings", { settings: parts.join(" · ") });
}

export function Comparison({ result }: { result: TuningSummary }) {
  const isInconclusive =
    !isHidden("settings") && result.notes.some((note) => note.code === "tuning.few_tested");
  const improvement = (result.default.value - result.tuned.value) * (result.metric === "auc" ? -1 : 1);
  return (
    <div class="stack">
      <h3>
        {t("tuning.result", { tested: result.tested })}{" "}
        {result.is_fair && <span class="badge fair">{t("tuning.mark_fair")}</span>}
      </h3>
      <Scores result={result} />
      <Warnings warnings={result.warnings} />
      <p data-verdict={result.verdict}>{t(`tuning.verdict_${result.verdict}`)}</p>
      <Notes notes={result.notes} />
      <p class="small-print">{describeSettings(result.tuned.settings)}</p>
      <div class="button-row">
        {isInconclusive && (
          <button type="button" class="primary" onClick={crossValidate}>
            {t("tuning.cross_validate")}
          </button>
        )}
        <ApplyButton result={result} isRecommended={improvement >= 0 && !isInconclusive} />
      </div>
      <details>
        <summary>{t("tuning.compare_settings")}</summary>
        <SettingsTable result={result} />
        {result.is_fair && (
          <p class="small-print">{t(result.split === "test" ? "tuning.fair_file" : "tuning.fair_split")}</p>
        )}
      </details>
    </div>
  );
}

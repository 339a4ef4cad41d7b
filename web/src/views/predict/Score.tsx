import type { BatchSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";
import { effectiveSettings } from "../../state/results";
import { isHidden } from "../../state/store";
import { changeSettings } from "../../state/transitions";

function TestFileButton() {
  const isTestFile = effectiveSettings.value?.split === "test";
  if (isHidden("settings") && !isTestFile) return null;
  return (
    <button
      type="button"
      class="small"
      aria-disabled={isTestFile}
      onClick={isTestFile ? undefined : () => changeSettings({ split: "test" })}
    >
      {t(isTestFile ? "batch.is_test" : "batch.make_test")}
    </button>
  );
}

function describeScore({ score, regression_score }: BatchSummary): [figure: string, context: string] | null {
  if (regression_score) {
    const { tested, r2 } = regression_score;
    const [rmse, mae, baseline] = (["rmse", "mae", "baseline"] as const).map((name) =>
      formatNumber(regression_score[name], 3),
    );
    return [
      t("batch.regression_score", { tested, rmse }),
      t("batch.regression_context", { mae, baseline, r2: r2?.toFixed(2) ?? "–" }),
    ];
  }
  if (!score) return null;
  const [low, high] = score.interval.map(formatPercent);
  const baseline = { label: translateName(score.baseline_label), baseline: formatPercent(score.baseline) };
  return [
    t("batch.score", { rate: formatPercent(score.error_rate), ...score }),
    t("batch.score_context", { low, high, ...baseline }),
  ];
}

/** The predictions' error against the second file's own targets, if it has any. */
export function Score({ summary }: { summary: BatchSummary }) {
  const [figure, context] = describeScore(summary) ?? [];
  if (!figure) return null;
  return (
    <div class="heading-row batch-score" data-testid="batch-score">
      <div>
        <p>
          <strong>{figure}</strong>
        </p>
        <p class="small-print">{context}</p>
      </div>
      <TestFileButton />
    </div>
  );
}

/** The parts of an error estimate that the error card and the report share. */
import type { EvaluationSummary, RegressionSummary } from "../generated/types";
import { formatMessage, t, translateName } from "../i18n/messages";
import { formatNumber, formatPercent } from "../i18n/numbers";
import { isRegression, settingsQuery, target } from "../state/results";
import { changeSettings } from "../state/transitions";

export type ErrorSummary = EvaluationSummary | RegressionSummary;

export const getErrorTitle = () => t(isRegression.value ? "page.typical_error" : "page.error_rate");

/** Shows whether the settings were selected on the test rows, which biases the error estimate. */
function EstimateTypeBadge({ result: { estimate_type, is_fair } }: { result: ErrorSummary }) {
  const isNested = estimate_type === "nested";
  if (estimate_type === "ordinary" || (isNested && !is_fair)) return null;
  return (
    <span class={`badge standing ${estimate_type}`} title={isNested ? t("tuning.nested") : undefined}>
      {t(`tuning.mark_${estimate_type}`)}
    </span>
  );
}

function describeFigure(result: ErrorSummary): { figure: string; caption: string; context: string } {
  const [low = 0, high = 0] = result.interval;
  if ("rmse" in result) {
    const values = {
      low: formatNumber(low, 3),
      high: formatNumber(high, 3),
      r2: result.r2?.toFixed(2) ?? "–",
    };
    return {
      figure: formatNumber(result.rmse, 3),
      caption: t("page.in_units_of", { column: translateName(target.value?.name ?? "") }),
      context: t("page.rmse_context", values),
    };
  }
  const values = {
    low: formatPercent(low),
    high: formatPercent(high),
    accuracy: formatPercent(result.accuracy),
  };
  return {
    figure: formatPercent(result.error_rate),
    caption: t("page.errors_of", { errors: result.errors, tested: result.tested }),
    context: t("page.error_context", values),
  };
}

export function ErrorFigure({ result }: { result: ErrorSummary }) {
  const { figure, caption, context } = describeFigure(result);
  return (
    <div class="error-figure">
      <p class="headline">
        <strong>{figure}</strong> <span>{caption}</span> <EstimateTypeBadge result={result} />
      </p>
      <p class="small-print">{context}</p>
    </div>
  );
}

/** What the split does about related rows, with the figure that shuffled folds give. */
export function SplitNote({ result, hasSwitch }: { result: ErrorSummary; hasSwitch?: boolean }) {
  const { split_note, relation } = settingsQuery.result.value ?? {};
  if (!split_note) return null;
  const shuffleRows = () =>
    changeSettings({ grouping: "none", ...(relation === "order" && { split: undefined }) });
  return (
    <p class="small-print split-note" data-testid="split-note">
      {formatMessage(split_note)} {result.shuffled && formatMessage(result.shuffled)}{" "}
      {hasSwitch && (
        <button type="button" class="link" onClick={shuffleRows}>
          {t("page.shuffle_anyway")}
        </button>
      )}
    </p>
  );
}

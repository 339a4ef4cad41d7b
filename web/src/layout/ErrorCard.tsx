/** The headline error: the figure, its comparison with the baseline, and all that undermines it. */
import { useState } from "preact/hooks";
import { Await } from "../components/Await";
import { ErrorFigure, type ErrorSummary, getErrorTitle, SplitNote } from "../components/ErrorEstimate";
import { LiveRegion } from "../components/LiveRegion";
import { Warnings } from "../components/Warnings";
import { formatMessage, t } from "../i18n/messages";
import { errorQuery } from "../state/results";
import { isHidden } from "../state/store";
import { ViewLink } from "./ViewLink";

const MAX_INITIAL_WARNINGS = 2;

/** Narrow screens show only the button until it is pressed, so that the card's height is constant. */
function Qualifications({ result }: { result: ErrorSummary }) {
  const [isExpanded, setExpanded] = useState(false);
  const { warnings } = result;
  const visibleWarnings = isExpanded ? warnings : warnings.slice(0, MAX_INITIAL_WARNINGS);
  const count = warnings.length + Number(result.verdict.code.endsWith("_unbeaten"));
  return (
    <>
      <div class="qualifications" data-expanded={isExpanded} aria-busy={errorQuery.status.value.pending}>
        <p class="baseline-verdict" data-code={result.verdict.code}>
          {formatMessage(result.verdict)}
        </p>
        <SplitNote result={result} hasSwitch={!isHidden("settings")} />
        <Warnings warnings={visibleWarnings} />
      </div>
      <button
        type="button"
        class="link qualifications-toggle"
        aria-expanded={isExpanded}
        data-warnings={count}
        data-truncated={warnings.length > MAX_INITIAL_WARNINGS}
        onClick={() => setExpanded(!isExpanded)}
      >
        {isExpanded ? t("page.less") : count ? t("page.warning_count", { count }) : t("page.details")}
      </button>
    </>
  );
}

export function ErrorCard() {
  const current = errorQuery.result.value;
  return (
    <section class="card error-card" aria-labelledby="error-title">
      <h2 id="error-title">{getErrorTitle()}</h2>
      <ViewLink view="test" />
      <LiveRegion title={getErrorTitle()} testId="error-rate">
        <Await query={errorQuery}>{(result) => <ErrorFigure result={result} />}</Await>
      </LiveRegion>
      {current && <Qualifications result={current} />}
    </section>
  );
}

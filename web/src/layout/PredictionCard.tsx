/** The headline prediction: a class with its votes, or a number with its neighbors' spread. */
import { getClassColor } from "../charts/marks";
import { Await } from "../components/Await";
import { ClassTag } from "../components/ClassTag";
import { LiveRegion } from "../components/LiveRegion";
import type { Prediction } from "../generated/types";
import { formatMessage, getClassName, getPredictionTitle, t } from "../i18n/messages";
import { formatNumber, formatPercent } from "../i18n/numbers";
import { predictionQuery } from "../state/results";
import { isHidden } from "../state/store";
import { ViewLink } from "./ViewLink";

const MAX_RUNNERS_UP = 2;

/** A Chinese character is about as wide as two letters. */
function estimateTextWidth(text: string): number {
  return text.replace(/\p{Script=Han}/gu, "xx").length;
}

function PredictedTarget({ result }: { result: Prediction }) {
  const { label, value } = result;
  if (label === null && value === null) return <p class="refusal">{formatMessage(result.summary)}</p>;
  const text = label === null ? formatNumber(value as number) : getClassName(label);
  return (
    <p class="headline verdict">
      <strong style={{ "--letters": estimateTextWidth(text) + 1 }}>
        {label === null ? text : <ClassTag label={label} />}
      </strong>{" "}
      <span>
        <span class="vote-count">{formatMessage(result.summary)}</span>
        {result.flags.includes("tie") && <span class="badge">{t("page.tie")}</span>}
      </span>
    </p>
  );
}

/** The vote share of each class, with the runners-up named. */
function VoteSummary({ result }: { result: Prediction }) {
  if (result.label === null) return null;
  const classVotes = result.class_votes.filter(({ share }) => share > 0);
  const runnersUp = classVotes.filter(({ label }) => label !== result.label);
  return (
    <p class="small-print vote-line">
      <span class="vote-split" aria-hidden="true">
        {classVotes.map(({ label, share }) => (
          <span key={label} style={{ width: `${100 * share}%`, background: getClassColor(label) }} />
        ))}
      </span>
      {runnersUp.length === 0 && t("page.unanimous")}
      {runnersUp.slice(0, MAX_RUNNERS_UP).map(({ label, share }) => (
        <span key={label}>
          <ClassTag label={label} /> ({formatPercent(share)})
        </span>
      ))}
      {runnersUp.length > MAX_RUNNERS_UP && "…"}
    </p>
  );
}

/** Focuses the case form, which narrow screens place below the view. */
function CaseFormLink() {
  if (isHidden("case")) return null;
  const focusForm = () => {
    const form = document.querySelector(".case-form");
    form?.scrollIntoView();
    form?.querySelector<HTMLElement>("input, select")?.focus();
  };
  return (
    <button type="button" class="link case-opener" onClick={focusForm}>
      {t("page.edit_case")}
    </button>
  );
}

export function PredictionCard() {
  const current = predictionQuery.result.value;
  const title = getPredictionTitle(current);
  return (
    <section class="card" aria-labelledby="prediction-title">
      <h2 id="prediction-title" title={title}>
        <span class="full-title">{title}</span>
        <span class="short-title">
          {current?.example ? t("page.row", { row: current.example.row }) : t("page.prediction")}
        </span>
      </h2>
      <ViewLink view="explain" />
      <CaseFormLink />
      <LiveRegion title={t("page.prediction")} testId="prediction">
        <Await query={predictionQuery}>{(result) => <PredictedTarget result={result} />}</Await>
      </LiveRegion>
      {current && <VoteSummary result={current} />}
      {current?.threshold_note && <p class="small-print">{formatMessage(current.threshold_note)}</p>}
    </section>
  );
}

/** The algorithm, step by step, on the real numbers of one case. */
import "./explain.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import type { Explanation, Focus } from "../../generated/types";
import { formatMessage, getCaseName, getClassName, getRowName, t, translateName } from "../../i18n/messages";
import { predictionQuery } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { AverageStep, SumStep } from "./AverageSteps";
import { MeasureStep, PickStep, SortStep } from "./DistanceSteps";
import { FeatureContributions } from "./FeatureContributions";
import { formatSigned } from "./formatting";
import { expandedRow, explanationQuery, focus, step } from "./queries";
import { ScaleStep } from "./ScaleStep";
import { CountStep, DecideStep } from "./VoteSteps";

const NEIGHBOR_STEPS = [
  { name: "scale", Body: ScaleStep },
  { name: "measure", Body: MeasureStep },
  { name: "sort", Body: SortStep },
  { name: "pick", Body: PickStep },
] as const;
const VOTE_STEPS = [
  ...NEIGHBOR_STEPS,
  { name: "count", Body: CountStep },
  { name: "decide", Body: DecideStep },
] as const;
const AVERAGE_STEPS = [
  ...NEIGHBOR_STEPS,
  { name: "sum", Body: SumStep },
  { name: "average", Body: AverageStep },
] as const;

function BackButtons({ kind }: Focus) {
  const view = kind === "tested" ? "test" : "predict";
  // The previously focused button was unmounted with its view, so restore keyboard focus.
  const hasFocused = useRef(false);
  const focusFirstButton = (row: HTMLElement | null) => {
    if (!row || hasFocused.current) return;
    hasFocused.current = true;
    if (document.activeElement === document.body) row.querySelector("button")?.focus();
  };
  return (
    <div class="button-row" ref={focusFirstButton}>
      {!isHidden(view) && (
        <button type="button" class="small" onClick={() => updateState({ view })}>
          ← {t(`explain.back_to_${view}`)}
        </button>
      )}
      <button type="button" class="small" onClick={() => updateState({ focus: undefined })}>
        {t("explain.back_to_case")}
      </button>
    </div>
  );
}

function Heading({ result }: { result: Explanation }) {
  const { subject, prediction, paging } = result;
  const label = getClassName(prediction.label ?? 0);
  const row = subject ?? predictionQuery.result.value?.example;
  const name = row ? getRowName({ name: "", ...row }) : getCaseName();
  return (
    <header class="stack why-heading" data-testid="subject">
      <div>
        <h2>
          {result.average
            ? t("explain.title_value", { name, value: formatSigned(prediction.value) })
            : t("explain.title", { name, label })}
        </h2>
        <p class="small-print">
          {subject?.file && `${t("explain.from_file", { row: subject.row, file: subject.file })} · `}
          {formatMessage(prediction.summary)}
          {subject?.truth &&
            ` · ${t(result.average ? "explain.true_value" : "explain.truth", { label: translateName(subject.truth) })}`}
          {subject?.truth && ` · ${t("explain.tested_against", { count: paging.total })}`}
        </p>
      </div>
      <Notes notes={prediction.notes} />
    </header>
  );
}

function Steps({ result }: { result: Explanation }) {
  const number = step.value;
  const steps = result.average ? AVERAGE_STEPS : VOTE_STEPS;
  const { name, Body } = steps[number - 1] ?? steps[0];
  const next = steps[number];
  const title = useRef<HTMLHeadingElement>(null);
  const goToStep = (stepNumber: number) => {
    updateState({ step: stepNumber });
    title.current?.focus();
  };
  return (
    <>
      <ol class="why-steps" aria-label={t("explain.steps")}>
        {steps.map((entry, index) => (
          <li key={entry.name}>
            <button
              type="button"
              data-step={index + 1}
              aria-current={entry.name === name ? "step" : undefined}
              onClick={() => updateState({ step: index + 1 })}
            >
              <b>{index + 1}</b> {t(`explain.step_${entry.name}`)}
            </button>
          </li>
        ))}
      </ol>
      <div class="stack" data-testid="step">
        <h3 ref={title} tabIndex={-1} aria-live="polite">
          {t(`explain.title_${name}`, { k: result.prediction.k })}
        </h3>
        <Body result={result} />
      </div>
      <div class="button-row why-turn">
        {number > 1 && (
          <button type="button" onClick={() => goToStep(number - 1)}>
            {t("explain.previous")}
          </button>
        )}
        {next && (
          <button type="button" class="primary" onClick={() => goToStep(number + 1)}>
            {t("explain.next", { step: t(`explain.step_${next.name}`) })}
          </button>
        )}
      </div>
    </>
  );
}

function ExplanationCard({ result }: { result: Explanation }) {
  const card = useRef<HTMLElement>(null);
  // The page keeps the previous view's scroll position, so scroll this view's content into sight.
  useLayoutEffect(() => {
    const calculation = expandedRow.peek() !== null && card.current?.querySelector(".why-working");
    (calculation || card.current?.firstElementChild)?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <section ref={card} class="card stack">
      <Heading result={result} />
      <Steps result={result} />
    </section>
  );
}

export function ExplainView() {
  return (
    <div class="stack why">
      {focus.value && <BackButtons {...focus.value} />}
      <Await query={explanationQuery.value}>
        {(result) => (
          <div class="stack">
            <ExplanationCard result={result} />
            {result.columns.length > 1 && <FeatureContributions result={result} />}
          </div>
        )}
      </Await>
    </div>
  );
}

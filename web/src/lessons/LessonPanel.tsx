import "./lessons.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../components/Icon";
import type { LessonStep } from "../generated/types";
import { formatMessage, t } from "../i18n/messages";
import { exitLesson, goToStep, LESSONS, lessonPosition, lessonStepQuery, stepDeviation } from "./navigation";
import { pinBelowHeadlines, scrollToTarget } from "./scrolling";

function LessonSummary() {
  return (
    <dl class="lesson-closing">
      {(["good", "bad"] as const).map((side) => (
        <div key={side} class={side}>
          <dt>{t(`lessons.${side}`)}</dt> <dd>{t(`lessons.${side}_points`)}</dd>
        </div>
      ))}
    </dl>
  );
}

function StepText({ step }: { step: LessonStep }) {
  if (!step.notice) return <LessonSummary />;
  const changed = stepDeviation.value === "example";
  return (
    <>
      {/* Both paragraphs stay in the layout, so that the plot does not shift during a drag. */}
      <div class="lesson-notice">
        <p aria-hidden={changed}>{formatMessage(step.notice)}</p>
        <p aria-hidden={!changed}>{t("lessons.changed")}</p>
      </div>
      {step.exercise && <p class="lesson-invitation">{formatMessage(step.exercise)}</p>}
    </>
  );
}

function StepNavigation({ step }: { step: LessonStep }) {
  const { name, step: number } = step.position;
  const nextLesson = LESSONS[LESSONS.indexOf(name) + 1];
  const isLastStep = number === step.steps;
  const goForward = () => {
    if (!isLastStep) void goToStep({ name, step: number + 1 });
    else if (nextLesson) void goToStep({ name: nextLesson, step: 1 });
    else exitLesson();
  };
  return (
    <div class="lesson-moves">
      {stepDeviation.value ? (
        <button type="button" class="link" onClick={() => goToStep(step.position)}>
          {t("lessons.restore")}
        </button>
      ) : (
        <span class="small-print">{t("lessons.place", { step: number, steps: step.steps })}</span>
      )}
      <button
        type="button"
        class="small"
        disabled={number === 1}
        onClick={() => goToStep({ name, step: number - 1 })}
      >
        {t("lessons.back")}
      </button>
      <button type="button" class="small primary" onClick={goForward}>
        {t(!isLastStep ? "lessons.next" : nextLesson ? "lessons.next_lesson" : "lessons.finish")}
      </button>
    </div>
  );
}

function Panel({ step }: { step: LessonStep }) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    panel.current?.focus({ preventScroll: true });
    return pinBelowHeadlines(panel.current as HTMLElement);
  }, []);
  // Restore focus if the activated button was removed or disabled.
  useLayoutEffect(() => {
    if (!stepDeviation.value && document.activeElement?.matches("body, :disabled"))
      panel.current?.focus({ preventScroll: true });
  }, [step, stepDeviation.value]);
  useLayoutEffect(() => scrollToTarget(panel.current as HTMLElement, step.scroll_target), [step]);
  return (
    <section ref={panel} class="lesson" tabIndex={-1} aria-label={t(`lessons.${step.position.name}`)}>
      <div class="lesson-words" aria-live="polite" aria-busy={lessonStepQuery.status.value.pending}>
        <h2>
          <span class="lesson-name">{t(`lessons.${step.position.name}`)}</span> {formatMessage(step.title)}
        </h2>
        <StepText step={step} />
      </div>
      <button type="button" class="quiet square" aria-label={t("lessons.leave")} onClick={exitLesson}>
        <Icon path="m5 5 10 10M15 5 5 15" />
      </button>
      <StepNavigation step={step} />
    </section>
  );
}

export function LessonPanel() {
  const step = lessonPosition.value && lessonStepQuery.result.value;
  return step ? <Panel step={step} /> : null;
}

/** Lesson navigation, and restoring the previous state on exit. */
import { computed } from "@preact/signals";
import type { LessonPosition, LessonStep, State, StepState } from "../generated/types";
import { createQuery } from "../rpc/query";
import { runOperation, trackPending } from "../rpc/scheduler";
import { errorMessage } from "../rpc/task";
import { getStateBeforeLesson } from "../state/datasets";
import { openingNotes, selectState, state } from "../state/store";

export const LESSONS: LessonPosition["name"][] = [
  "deciding",
  "scaling",
  "choosing",
  "ranking",
  "averaging",
  "handwriting",
];

export const lessonPosition = selectState("lesson");
export const lessonStepQuery = createQuery("lessons.get_lesson_step", () =>
  lessonPosition.value ? { position: lessonPosition.value } : null,
);

let latestNavigationId = 0;

export function goToStep(position: LessonPosition): Promise<void> {
  const navigationId = ++latestNavigationId;
  return trackPending(async () => {
    const { result, error } = await runOperation("lessons.get_lesson_step", { position: position });
    if (navigationId !== latestNavigationId) return;
    errorMessage.value = error ?? null;
    if (!result) return;
    const previous = state.peek();
    openingNotes.value = [];
    state.value = {
      ...result.state,
      lesson: result.position,
      language: previous.language,
      hidden: previous.hidden,
    };
  });
}

/** Restores the state from before the lesson. If the tab has none, the lesson's example stays open. */
export function exitLesson(): void {
  latestNavigationId++;
  const current = state.peek();
  state.value = { ...(getStateBeforeLesson() ?? current), language: current.language, lesson: undefined };
}

/** Serializes `value` independently of key order, omitting empty entries. */
function serializeCanonical(value: unknown): string {
  if (typeof value !== "object" || value === null) return value === undefined ? "" : JSON.stringify(value);
  const entries = Object.entries(value).map(([key, item]) => [key, serializeCanonical(item)]);
  return entries
    .filter(([, text]) => text)
    .map(([key, text]) => `${key}(${text})`)
    .sort()
    .join();
}

function isSameExample(current: State, { state: stepState, defaults }: LessonStep): boolean {
  const serializeExample = ({ source, settings, case: values }: StepState) =>
    serializeCanonical([source, { ...defaults, ...settings, origin: undefined }, values]);
  return !current.focus && serializeExample(current) === serializeExample(stepState);
}

function isSameView(current: State, stepState: StepState): boolean {
  const sameStep = stepState.step === undefined || current.step === stepState.step;
  return (
    current.view === stepState.view && sameStep && (!stepState.long_curve || current.long_curve === true)
  );
}

/** How the state differs from the step: in its data, settings or case ("example"), or only in its view. */
export const stepDeviation = computed((): "example" | "view" | null => {
  const { result: step, pending } = lessonStepQuery.status.value;
  if (!step?.notice || pending) return null;
  if (!isSameExample(state.value, step)) return "example";
  return isSameView(state.value, step.state) ? null : "view";
});

/** The undo history. It observes the state, so every change is recorded whichever control made it. */
import { batch, computed, signal } from "@preact/signals";
import type { State } from "../generated/types";
import { currentGesture, endGesture, isTextField, trackGestures } from "./gestures";
import { getDatasetKey, replaceState, state } from "./store";

const MAX_STEPS = 200;
/** A change to any other key, such as the view or the language, is not a step. */
const RECORDED_KEYS = ["source", "settings", "case", "second", "lesson"] as const;

const undoStack = signal<State[]>([]);
const redoStack = signal<State[]>([]);
export const canUndo = computed(() => undoStack.value.length > 0);
export const canRedo = computed(() => redoStack.value.length > 0);

let previousState: State | undefined;
let recordedGesture: typeof currentGesture = null;

function isSameStep(first: State, second: State): boolean {
  return RECORDED_KEYS.every(
    (key) => first[key] === second[key] || JSON.stringify(first[key]) === JSON.stringify(second[key]),
  );
}

function recordChange(current: State): void {
  const previous = previousState;
  previousState = current;
  if (!previous || !getDatasetKey(previous) || isSameStep(previous, current)) return;
  if (!currentGesture || currentGesture !== recordedGesture)
    undoStack.value = [...undoStack.peek(), previous].slice(-MAX_STEPS);
  recordedGesture = currentGesture;
  redoStack.value = [];
}

function restoreStep(from: typeof undoStack, to: typeof undoStack): void {
  const current = state.peek();
  const steps = [...from.peek()];
  let step = steps.pop();
  // A drag can end where it started.
  while (step && isSameStep(step, current)) step = steps.pop();
  endGesture();
  batch(() => {
    from.value = steps;
    if (!step) return;
    if (getDatasetKey(current)) to.value = [...to.peek(), current];
    const { view, hidden, language } = current;
    const keepsView = getDatasetKey(step) === getDatasetKey(current) && !step.lesson;
    previousState = { ...step, language, ...(keepsView && { view, hidden }) };
    replaceState(previousState);
  });
}

export const undo = () => restoreStep(undoStack, redoStack);
export const redo = () => restoreStep(redoStack, undoStack);

export function getUndoableStates(): State[] {
  return [...undoStack.peek(), ...redoStack.peek()];
}

export function removeSteps(predicate: (step: State) => boolean): void {
  for (const stack of [undoStack, redoStack]) stack.value = stack.peek().filter((step) => !predicate(step));
}

function onKeyDown(event: KeyboardEvent): void {
  const key = event.key?.toLowerCase();
  const isShortcut = (event.ctrlKey || event.metaKey) && (key === "z" || (key === "y" && event.ctrlKey));
  if (!isShortcut || event.altKey || document.querySelector("dialog[open]")) return;
  // A text field that is not bound to the state keeps the browser's own undo.
  if (isTextField(event.target) && !(event.target as Element).closest(".sidebar")) return;
  event.preventDefault();
  (event.shiftKey || key === "y" ? redo : undo)();
}

export function startUndoHistory(): void {
  trackGestures();
  state.subscribe(recordChange);
  addEventListener("keydown", onKeyDown);
}

/** The application state and its update functions. */
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Message, Source, State } from "../generated/types";
import { detectBrowserLanguage } from "../i18n/language";

export const DEFAULT_SOURCE: Source = { sample: "movies" };

export const state = signal<State>({
  source: DEFAULT_SOURCE,
  settings: {},
  case: {},
  view: "explore",
  language: detectBrowserLanguage(),
});

/** A signal for `state[key]` that notifies subscribers only when that value changes. */
export function selectState<Key extends keyof State>(key: Key): ReadonlySignal<State[Key]> {
  return computed(() => state.value[key]);
}

export const source = selectState("source");
export const settings = selectState("settings");
export const caseValues = selectState("case");
export const view = selectState("view");
export const language = selectState("language");

const hidden = selectState("hidden");

export function isHidden(control: NonNullable<State["hidden"]>[number]): boolean {
  return hidden.value?.includes(control) ?? false;
}

export function updateState(change: Partial<State>): void {
  state.value = { ...state.peek(), ...change };
}

/** Notes produced while opening the current link or project. */
export const openingNotes = signal<Message[]>([]);

/** Incremented by `replaceState`, so that asynchronous code can detect that it has been superseded. */
export let stateGeneration = 0;

/** Every change of dataset must go through this function. */
export function replaceState(next: State, notes: Message[] = []): void {
  stateGeneration++;
  batch(() => {
    state.value = next;
    openingNotes.value = notes;
  });
}

/** Loads another source with default settings, keeping only the view, language and hidden controls. */
export function switchSource(next: Source): void {
  const { view, language, hidden } = state.peek();
  replaceState({ source: next, settings: {}, case: {}, view, language, hidden });
}

export const LESSON_KEY = "(lesson)";

/** Identifies a state's dataset. Lessons share one key, so that they don't overwrite a sample's state. */
export function getDatasetKey({ source, lesson }: State): string | undefined {
  return source.file?.id ?? (source.sample && lesson ? LESSON_KEY : source.sample);
}

/** The ids of the user's files that `current` references. */
export function getFileIds(current: State): string[] {
  return [current.source.file, current.second?.file].flatMap((file) => file?.id ?? []);
}

/** Unique across reloads, since ids outlive the page in the tab's storage and history. */
export function createId(prefix: string): string {
  return `${prefix}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

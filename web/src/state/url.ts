/** Synchronizes the URL and the browser's history with the state. Python parses and formats the fragment. */
import { batch, effect, untracked } from "@preact/signals";
import type { State } from "../generated/types";
import { isLanguage } from "../i18n/language";
import { runOperation, trackPending } from "../rpc/scheduler";
import { datasetStates, getDatasetState, setSharedHiddenControls } from "./datasets";
import { scheduleFileCleanup } from "./files";
import { registerFiles, unresolvedLink } from "./links";
import { hasData } from "./results";
import {
  createId,
  DEFAULT_SOURCE,
  getDatasetKey,
  getFileIds,
  LESSON_KEY,
  replaceState,
  state,
  stateGeneration,
  updateState,
} from "./store";
import { flushTabStorage, restoreTabStorage } from "./tabStorage";
import { hasUnsavedWork, markSaved } from "./unsavedWork";

/** Changes within this interval are debounced, which also respects Safari's rate limit on history calls. */
const DEBOUNCE_MS = 150;
/**
 * Replaces a fragment that contains data. If the link was invalid, a reload still reports it as truncated.
 */
const TRUNCATED_FRAGMENT = "v=1";

/** The value of `history.state`. It holds no user data, because browsers keep their history on disk. */
interface HistoryEntry {
  datasetKey: string;
  view: State["view"];
  /** Shared by the entries that follow from one opened link. */
  linkId: string;
}

let linkId = createId("link");
let writtenFragment: string | undefined;
let lastChangeTime = Number.NEGATIVE_INFINITY;
let isUrlStale = false;

function replaceFragment(fragment: string): void {
  if (location.hash.slice(1) !== fragment) history.replaceState(history.state, "", `#${fragment}`);
}

/** Adds an entry if the dataset or the view has changed. A lesson is one entry. */
function updateHistoryEntry(current: State): void {
  const previous: HistoryEntry | null = history.state;
  const entry: HistoryEntry = { datasetKey: getDatasetKey(current) ?? "", view: current.view, linkId };
  const isSameDataset = previous?.datasetKey === entry.datasetKey;
  if (isSameDataset && previous.view === entry.view) return;
  const isReplaced = !previous || (isSameDataset && entry.datasetKey === LESSON_KEY);
  history[isReplaced ? "replaceState" : "pushState"](entry, "");
}

/** The language of the link, which applies without waiting for Python to start. */
function getLinkLanguage(): State["language"] {
  const tag = new URLSearchParams(location.hash.slice(1)).get("lang");
  return isLanguage(tag) ? tag : state.peek().language;
}

function resetState(source: State["source"], language: State["language"]): void {
  batch(() => {
    unresolvedLink.value = {};
    replaceState({ source, settings: {}, case: {}, view: "explore", language });
  });
}

async function loadStateFromUrl(): Promise<void> {
  const [fragment, language] = [location.hash.slice(1), getLinkLanguage()];
  // The link's dataset replaces whichever one the entry named.
  history.replaceState(null, "");
  if ([`lang=${language}`, writtenFragment].includes(fragment) && hasData.peek())
    return updateState({ language });
  resetState(fragment ? {} : DEFAULT_SOURCE, language);
  scheduleFileCleanup();
  if (!fragment) return;
  const initialGeneration = stateGeneration;
  const reply = await runOperation("sharing.read_link", { fragment, id: createId("link"), language });
  const { opened, error = reply.error, carries_data } = reply.result ?? {};
  if (opened) registerFiles(opened);
  if (initialGeneration !== stateGeneration) return;
  if (carries_data) replaceFragment(TRUNCATED_FRAGMENT);
  const currentLanguage = state.peek().language;
  batch(() => {
    unresolvedLink.value = opened ? { pendingFragment: fragment } : { error: error ?? undefined };
    if (!opened) return;
    if (carries_data) {
      // A link with data is an external copy of its edits. Any other link may be this page's own URL.
      markSaved(opened.state);
      opened.notes.push({ code: "share.data_left_address", values: {} });
    }
    replaceState(opened.state, opened.notes);
    setSharedHiddenControls(opened.state.hidden);
    if (currentLanguage !== language) updateState({ language: currentLanguage });
  });
}

/** Shows the current history entry: its dataset's latest state if this tab has one, or else its URL. */
async function loadHistoryEntry(): Promise<void> {
  const entry: HistoryEntry | null = history.state;
  const latest = entry && getDatasetState(entry.datasetKey);
  // Two links to one sample share a dataset key, so only their URLs tell them apart.
  const isOtherLink = latest && entry.linkId !== linkId && !getFileIds(latest).length;
  linkId = entry?.linkId ?? createId("link");
  if (entry) writtenFragment = undefined;
  if (!latest || isOtherLink) return loadStateFromUrl();
  batch(() => {
    unresolvedLink.value = {};
    replaceState({ ...latest, view: entry.view, language: state.peek().language });
  });
}

/** Writes an isolated change immediately, and debounces rapid changes such as a drag. */
async function writeStateToUrl(current: State, signal: AbortSignal): Promise<void> {
  const midGesture = performance.now() - lastChangeTime < DEBOUNCE_MS;
  lastChangeTime = performance.now();
  isUrlStale = true;
  updateHistoryEntry(current);
  // Even a zero delay lets the visible queries be enqueued first.
  await new Promise((resolve) => setTimeout(resolve, midGesture ? DEBOUNCE_MS : 0));
  if (signal.aborted) return;
  const initialHash = location.hash;
  const { result } = await runOperation(
    "sharing.get_url_fragment",
    { state: current },
    { signal, background: true },
  );
  // The fragment may have changed before its popstate event is dispatched.
  if (signal.aborted || location.hash !== initialHash || result === undefined) return;
  replaceFragment(result);
  writtenFragment = result;
  isUrlStale = false;
}

/** The browser doesn't say whether the tab is reloading or closing, so this assumes the worse. */
function warnBeforeLeaving(event: BeforeUnloadEvent): void {
  const isInUrl = (open: State) => open === state.peek() && !getFileIds(open).length && !isUrlStale;
  const isAtRisk = (open: State) => !open.lesson && !isInUrl(open) && hasUnsavedWork(open);
  if (!flushTabStorage() || Object.values(datasetStates.peek()).some(isAtRisk)) event.preventDefault();
}

export function syncStateWithUrl(): void {
  resetState({}, getLinkLanguage());
  linkId = history.state?.linkId ?? linkId;
  void trackPending(async () => {
    await restoreTabStorage();
    addEventListener("popstate", () => void trackPending(loadHistoryEntry));
    addEventListener("beforeunload", warnBeforeLeaving);
    await loadHistoryEntry();
  });
  effect(() => {
    const [current, controller] = [state.value, new AbortController()];
    if (hasData.value) untracked(() => void trackPending(() => writeStateToUrl(current, controller.signal)));
    return () => controller.abort();
  });
}

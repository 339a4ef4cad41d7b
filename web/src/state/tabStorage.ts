/**
 * Keeps the open datasets and their files in `sessionStorage`, so that a reload restores them. No other tab
 * can read that storage, and the browser discards it with the tab, which matters on a shared computer.
 */
import { effect, signal } from "@preact/signals";
import type { State } from "../generated/types";
import { runOperation, storedFiles, trackPending } from "../rpc/scheduler";
import { datasetStates, recentKeys, sharedHiddenControls, tuningRuns } from "./datasets";
import { getFileIds } from "./store";
import { savedWorkKeys } from "./unsavedWork";
import { accessStorage } from "./webStorage";

/** Other sites, and other copies of this one, can share the origin. */
const KEY_PREFIX = `knn-lab:${location.pathname}:`;
const INDEX_KEY = `${KEY_PREFIX}index`;
const FILE_KEY_PREFIX = `${KEY_PREFIX}file:`;
/** Browsers allow about 5 MB, which a larger file is unlikely to fit even when compressed. */
const MAX_FILE_BYTES = 40 * 2 ** 20;
const DEBOUNCE_MS = 200;

interface StoredIndex {
  states: typeof datasetStates.value;
  hidden: typeof sharedHiddenControls.value;
  tuning: typeof tuningRuns.value;
  recent: string[];
  saved: string[];
}

/** A file is "pending" while it is compressed, and "rejected" if it exceeds the quota. */
const fileStatuses = signal<Record<string, "pending" | "stored" | "rejected">>({});
let isIndexStored = true;

function writeItem(key: string, value: string): boolean {
  const isWritten = accessStorage("sessionStorage", (storage) => {
    storage.setItem(key, value);
    return true;
  });
  return isWritten ?? false;
}

async function encodeFile(bytes: Uint8Array): Promise<string> {
  const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(new CompressionStream("gzip"));
  const reader = new FileReader();
  reader.readAsDataURL(await new Response(stream).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return (reader.result as string).replace(/^.*?,/, "");
}

async function decodeFile(text: string): Promise<Uint8Array> {
  const compressed = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function setFileStatus(id: string, status: (typeof fileStatuses.value)[string]): void {
  fileStatuses.value = { ...fileStatuses.peek(), [id]: status };
}

async function writeFile(id: string): Promise<void> {
  setFileStatus(id, "pending");
  const bytes = storedFiles.get(id);
  const text = bytes && bytes.length <= MAX_FILE_BYTES && (await encodeFile(bytes));
  // The file may have been closed meanwhile.
  if (!fileStatuses.peek()[id]) return;
  setFileStatus(id, text && writeItem(FILE_KEY_PREFIX + id, text) ? "stored" : "rejected");
}

function writeIndex(): void {
  const index: StoredIndex = {
    states: datasetStates.peek(),
    hidden: sharedHiddenControls.peek(),
    tuning: tuningRuns.peek(),
    recent: recentKeys.peek(),
    saved: savedWorkKeys.peek(),
  };
  isIndexStored = writeItem(INDEX_KEY, JSON.stringify(index));
  // A stale index would restore outdated work, and could name a closed file.
  if (!isIndexStored) accessStorage("sessionStorage", (storage) => storage.removeItem(INDEX_KEY));
}

function synchronizeFiles(usedIds: string[]): void {
  const statuses = Object.entries(fileStatuses.peek());
  const kept = statuses.filter(([id]) => usedIds.includes(id));
  if (kept.length < statuses.length) {
    for (const [id] of statuses)
      if (!usedIds.includes(id))
        accessStorage("sessionStorage", (storage) => storage.removeItem(FILE_KEY_PREFIX + id));
    // A rejected file may fit now.
    fileStatuses.value = Object.fromEntries(kept.filter(([, status]) => status !== "rejected"));
    writeIndex();
  }
  for (const id of usedIds) if (!fileStatuses.peek()[id]) void trackPending(() => writeFile(id));
}

/** Whether a reload would lose one of the files of `current`. */
export function isTooLargeToStore(current: State): boolean {
  return getFileIds(current).some((id) => fileStatuses.value[id] === "rejected");
}

/** Writes pending changes, and returns whether a reload would restore every file. */
export function flushTabStorage(): boolean {
  writeIndex();
  return Object.values(fileStatuses.peek()).every((status) => status === "stored" && isIndexStored);
}

async function restoreFile(key: string): Promise<void> {
  const id = key.slice(FILE_KEY_PREFIX.length);
  const payload = await decodeFile(sessionStorage.getItem(key) ?? "");
  storedFiles.set(id, payload);
  setFileStatus(id, "stored");
  void runOperation("files.store_file", { id }, { payload });
}

/** Restores the datasets whose files were stored, and then keeps the storage up to date. */
export async function restoreTabStorage(): Promise<void> {
  const keys = accessStorage("sessionStorage", (storage) => Object.keys(storage)) ?? [];
  await Promise.allSettled(keys.filter((key) => key.startsWith(FILE_KEY_PREFIX)).map(restoreFile));
  const index = accessStorage(
    "sessionStorage",
    (storage): StoredIndex => JSON.parse(storage.getItem(INDEX_KEY) ?? "null"),
  );
  if (index) {
    const restorable = Object.entries(index.states).flatMap(([key, stored]): [string, State][] => {
      if (stored.source.file && !storedFiles.has(stored.source.file.id)) return [];
      const hasSecond = !stored.second || storedFiles.has(stored.second.file.id);
      return [[key, hasSecond ? stored : { ...stored, second: undefined, focus: undefined }]];
    });
    datasetStates.value = Object.fromEntries(restorable);
    sharedHiddenControls.value = index.hidden;
    tuningRuns.value = Object.fromEntries(restorable.map(([key]) => [key, index.tuning[key] ?? []]));
    recentKeys.value = index.recent.filter((key) => key in datasetStates.peek());
    savedWorkKeys.value = index.saved;
  }
  effect(() => synchronizeFiles(Object.values(datasetStates.value).flatMap(getFileIds)));
  effect(() => {
    void [datasetStates.value, sharedHiddenControls.value, tuningRuns.value, savedWorkKeys.value];
    const timer = setTimeout(writeIndex, DEBOUNCE_MS);
    return () => clearTimeout(timer);
  });
  addEventListener("pagehide", writeIndex);
}

/** The second file: rows to predict, or to test on. */
import type { ReadOptions, SecondFile } from "../../generated/types";
import { trackPending } from "../../rpc/scheduler";
import { errorMessage, runTask } from "../../rpc/task";
import { isProject, openDataFile, rejectedFile, scheduleFileCleanup, storeFile } from "../../state/files";
import { selectState, state, updateState } from "../../state/store";

export const secondFile = selectState("second");

let latestOpenId = 0;

export function setSecondFile(next: SecondFile | undefined): void {
  const { settings, second: previous } = state.peek();
  // Reset the "test" split when its file is replaced or closed.
  const { split, ...others } = settings;
  const testFileChanged = split === "test" && previous && next?.file.id !== previous.file.id;
  updateState({
    second: next,
    focus: undefined,
    settings: testFileChanged ? others : settings,
  });
  scheduleFileCleanup();
}

async function openFile(file: File, reading: ReadOptions): Promise<void> {
  const openId = ++latestOpenId;
  if (await isProject(file)) return openDataFile(file);
  rejectedFile.value = null;
  const stored = await storeFile(file);
  if (!stored || openId !== latestOpenId) return;
  const next = { file: stored, reading };
  if (await runTask({ code: "page.opening", values: { name: file.name } }, "files.describe_file", next)) {
    setSecondFile(next);
  } else if (errorMessage.peek()) {
    rejectedFile.value = { file, retry: (options) => openSecondFile(file, options) };
  }
}

/** Accepts a table with mismatched columns, because other read options may resolve the mismatch. */
export function openSecondFile(file: File, reading: ReadOptions = {}): Promise<void> {
  return trackPending(() => openFile(file, reading).finally(scheduleFileCleanup));
}

import { downloadFile } from "../components/download";
import type { State } from "../generated/types";
import { runTask } from "../rpc/task";
import { markSaved } from "../state/unsavedWork";

export async function saveProject(state: State): Promise<void> {
  const bytes = await runTask({ code: "share.saving", values: {} }, "sharing.save_project", { state });
  if (!bytes) return;
  const stem = state.source.sample ?? state.source.file?.name.replace(/\.[^.]*$/, "");
  downloadFile(`${stem}.knn.json`, bytes, "application/json");
  markSaved(state);
}

/** Synchronizes the root element's attributes with the application state. */
import { effect } from "@preact/signals";
import { loadProgress, pendingJobCount, startupError } from "../rpc/scheduler";
import { language } from "./store";
import { theme } from "./theme";

function getAppPhase(): string {
  if (startupError.value) return "failed";
  if (loadProgress.value !== null) return "loading";
  return pendingJobCount.value ? "busy" : "ready";
}

export function syncRootAttributes(): void {
  const root = document.documentElement;
  effect(() => root.setAttribute("data-state", getAppPhase()));
  effect(() => root.setAttribute("lang", language.value));
  effect(() => root.setAttribute("data-theme", theme.value));
}

/** Printing is synchronous, so the button and Ctrl+P compute the plot and the validation curve first. */
import { t } from "../i18n/messages";
import { pendingJobCount } from "../rpc/scheduler";
import { hasData } from "../state/results";
import { subscribeToReportQueries } from "./prefetch";

/** After this timeout the report is printed with its missing results marked. */
const TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 50;

let isPreparing = false;

export async function printReport(): Promise<void> {
  if (isPreparing) return;
  isPreparing = true;
  const unsubscribe = subscribeToReportQueries();
  const deadline = performance.now() + TIMEOUT_MS;
  do await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  while (pendingJobCount.peek() && performance.now() < deadline);
  // A query keeps its result after its last subscriber is removed.
  unsubscribe();
  isPreparing = false;
  print();
}

export function printOnShortcut(event: KeyboardEvent): void {
  if (event.key.toLowerCase() !== "p" || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey)
    return;
  event.preventDefault();
  void printReport();
}

export function PrintButton() {
  return (
    <button type="button" class="link" disabled={!hasData.value} onClick={printReport}>
      {t("report.print")}
    </button>
  );
}

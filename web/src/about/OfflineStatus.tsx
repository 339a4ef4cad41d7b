import "./about.css";
import { useSignalEffect } from "@preact/signals";
import { t } from "../i18n/messages";
import { enableOffline, offlineState } from "../offline/registration";
import { loadProgress, pendingJobCount } from "../rpc/scheduler";

export function OfflineStatus() {
  useSignalEffect(() => {
    // Start caching after the first results, so that it does not delay start-up.
    if (offlineState.value === "waiting" && loadProgress.value === null && !pendingJobCount.value)
      void enableOffline();
  });
  const status = offlineState.value;
  return (
    <p class="offline-status" data-testid="offline" data-status={status} aria-live="polite">
      {status !== "waiting" && status !== "unavailable" && <span>{t(`about.offline_${status}`)}</span>}
      {status === "failed" && (
        <button type="button" class="link" onClick={enableOffline}>
          {t("about.save_again")}
        </button>
      )}
    </p>
  );
}

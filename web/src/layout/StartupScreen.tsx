import { formatMessage, t } from "../i18n/messages";
import { loadProgress, startupError, startWorker } from "../rpc/scheduler";

export function StartupScreen() {
  if (startupError.value) {
    return (
      <section class="card starting" role="alert" data-testid="failure">
        <h2>{t("page.failed")}</h2>
        <p>{formatMessage(startupError.value)}</p>
        <button type="button" class="primary" onClick={startWorker}>
          {t("page.retry")}
        </button>
      </section>
    );
  }
  const fraction = loadProgress.value ?? 1;
  return (
    <section class="card starting">
      <h2>{t(fraction < 1 ? "page.loading" : "page.starting")}</h2>
      <progress value={fraction} aria-label={t("page.loading")} />
      <p>{t("page.private")}</p>
    </section>
  );
}

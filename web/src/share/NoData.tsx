import "./share.css";
import { FileButton } from "../components/FileButton";
import { formatMessage, t } from "../i18n/messages";
import { errorMessage } from "../rpc/task";
import { openDataFile } from "../state/files";
import { unresolvedLink } from "../state/links";
import { DEFAULT_SOURCE, isHidden, switchSource, updateState } from "../state/store";

function resetToDefaultSample(): void {
  errorMessage.value = null;
  switchSource(DEFAULT_SOURCE);
  updateState({ view: "explore", hidden: undefined });
}

/** Replaces the view while a link is loading, needs its data file, or is invalid. */
export function NoData() {
  const { pendingFragment, error } = unresolvedLink.value;
  if (!pendingFragment && !error) return <div class="skeleton" />;
  return (
    <section class="card no-data" role={error && "alert"} data-testid={error ? "bad-link" : "needs-file"}>
      <h2>{t(error ? "share.bad_link" : "share.needs_file")}</h2>
      <p>{error ? formatMessage(error) : t("share.needs_file_why")}</p>
      <div class="button-row">
        {pendingFragment && (
          <FileButton testId={isHidden("data") ? "file" : "link-file"} onFile={openDataFile}>
            {t("share.choose_file")}
          </FileButton>
        )}
        <button type="button" onClick={resetToDefaultSample}>
          {t("share.start_afresh")}
        </button>
      </div>
    </section>
  );
}

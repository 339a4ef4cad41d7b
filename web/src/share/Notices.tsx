import "./share.css";
import { CloseButton } from "../components/Dialog";
import { formatMessage, t } from "../i18n/messages";
import { openingNotes, state } from "../state/store";
import { saveProject } from "./project";

/** Non-blocking notices about the opened link. */
export function Notices() {
  const notes = openingNotes.value;
  return (
    <aside class="notices" aria-label={t("share.notices")} aria-live="polite">
      {notes.length > 0 && (
        <div class="notice" data-testid="opening-notes">
          <p>{notes.map(formatMessage).join(" ")}</p>
          {notes.some((note) => note.code === "share.data_left_address") && (
            <button type="button" class="small" onClick={() => saveProject(state.peek())}>
              {t("share.save")}
            </button>
          )}
          <CloseButton
            onClick={() => {
              openingNotes.value = [];
            }}
          />
        </div>
      )}
    </aside>
  );
}

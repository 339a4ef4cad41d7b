import { formatEstimate, Progress } from "../components/Await";
import { CloseButton } from "../components/Dialog";
import { formatMessage, t } from "../i18n/messages";
import { activeTask, errorMessage } from "../rpc/task";
import { rejectedFile } from "../state/files";
import { EncodingButton } from "../views/data/EncodingButton";
import { TargetQuestion } from "./TargetQuestion";

/** Shows the active task's progress, the last error message and the target question. */
export function Banners() {
  return (
    <div class="banners">
      {activeTask.value && (
        <div class="banner task" role="status">
          <span>
            {formatMessage(activeTask.value.title)} {/* The estimate updates too often to be announced. */}
            <small aria-live="off">
              {activeTask.value.estimate && formatEstimate(activeTask.value.estimate)}
            </small>
          </span>
          <Progress fraction={activeTask.value.progress} cancel={activeTask.value.cancel} />
        </div>
      )}
      {errorMessage.value && (
        <div class="banner problem" role="alert" data-testid="problem">
          <span>{formatMessage(errorMessage.value)}</span>
          <EncodingButton />
          {errorMessage.value.code === "page.no_table" && (
            <button type="button" class="small" onClick={() => rejectedFile.peek()?.retry({})}>
              {t("page.open_anyway")}
            </button>
          )}
          <CloseButton
            onClick={() => {
              errorMessage.value = null;
            }}
          />
        </div>
      )}
      <TargetQuestion />
    </div>
  );
}

import "./share.css";
import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { HeaderButton } from "../components/HeaderButton";
import { t } from "../i18n/messages";
import { unresolvedLink } from "../state/links";
import { hasData, overviewQuery } from "../state/results";
import { state } from "../state/store";
import { getSiteUrl } from "../worker/edition";
import { HideControls } from "./HideControls";
import { LinkPanel } from "./LinkPanel";
import { saveProject } from "./project";
import { includeData, sharedState } from "./shareOptions";

const ICON = "M10 12.5V3M6.5 6.5 10 3l3.5 3.5M4 10.5v6h12v-6";

function ShareDialog({ onClose }: { onClose(): void }) {
  const hasWorkbook =
    overviewQuery.result.value?.sheets.length || /\.(xls.?|ods)$/i.test(state.value.second?.file.name ?? "");
  const save = () => {
    // Close the dialog, because progress and errors are shown behind it.
    onClose();
    void saveProject(sharedState.peek());
  };
  return (
    <Dialog title={t("share.button")} onClose={onClose}>
      {getSiteUrl() === null ? <p>{t("share.no_site")}</p> : <LinkPanel />}
      <HideControls />
      <section class="project-panel">
        <div>
          <h3>{t("share.project")}</h3>
          <p class="small-print">
            {t("share.project_holds")} {hasWorkbook && t("share.project_holds_workbook")}
          </p>
        </div>
        <button type="button" onClick={save}>
          {t("share.save")}
        </button>
      </section>
    </Dialog>
  );
}

export function ShareButton() {
  const [open, setOpen] = useState(false);
  const openDialog = () => {
    // Including data requires a new opt-in for every link.
    includeData.value = false;
    setOpen(true);
  };
  const { pendingFragment, error } = unresolvedLink.value;
  if (!hasData.value && (pendingFragment || error)) return null;
  return (
    <>
      <HeaderButton icon={ICON} label={t("share.button")} onClick={openDialog} />
      {open && hasData.value && <ShareDialog onClose={() => setOpen(false)} />}
    </>
  );
}

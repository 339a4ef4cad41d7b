import "./about.css";
import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { downloadUrl } from "../components/download";
import { sampleIds, version } from "../generated/constants";
import { type MessageCode, t } from "../i18n/messages";
import { installPrompt } from "../offline/installPrompt";
import { offlineState } from "../offline/registration";
import { isSingleFile } from "../worker/edition";
import { Licences } from "./Licences";

const SINGLE_FILE_NAME = "knn-lab.html";

/** The service worker doesn't cache this file, which would double the offline copy's size. */
function SingleFileLink() {
  const [isUnreachable, setUnreachable] = useState(false);
  const downloadIfReachable = async (event: Event) => {
    event.preventDefault();
    const response = await fetch(SINGLE_FILE_NAME, { method: "HEAD", cache: "no-store" }).catch(() => null);
    setUnreachable(!response?.ok);
    if (response?.ok) downloadUrl(SINGLE_FILE_NAME, SINGLE_FILE_NAME);
  };
  return (
    <div>
      <a href={SINGLE_FILE_NAME} download onClick={downloadIfReachable}>
        {t("about.download")}
      </a>
      <p class="small-print">{t("about.one_file")}</p>
      {isUnreachable && (
        <p class="refusal" role="alert">
          {t("about.one_file_unreachable")}
        </p>
      )}
    </div>
  );
}

function OfflineSection() {
  if (isSingleFile) return <p>{t("about.one_file_here")}</p>;
  return (
    <>
      <p>{t(offlineState.value === "unavailable" ? "about.not_kept" : "about.kept")}</p>
      <SingleFileLink />
      {installPrompt.value && (
        <button type="button" onClick={installPrompt.value}>
          {t("about.install")}
        </button>
      )}
    </>
  );
}

function About() {
  return (
    <div class="about">
      <p>{t("about.summary", { version })}</p>
      <h3>{t("about.privacy_heading")}</h3>
      <p>{t("about.privacy")}</p>
      <h3>{t("about.offline_heading")}</h3>
      <OfflineSection />
      <h3>{t("about.credits")}</h3>
      <dl>
        {sampleIds.map((id) => (
          <div key={id}>
            <dt>{t(`samples.${id}` as MessageCode)}</dt>
            <dd class="small-print">{t(`samples.${id}_credit` as MessageCode)}</dd>
          </div>
        ))}
      </dl>
      <h3>{t("about.licences")}</h3>
      <Licences />
    </div>
  );
}

export function AboutButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        {t("about.button")}
      </button>
      {open && (
        <Dialog title={t("about.title")} onClose={() => setOpen(false)}>
          <About />
        </Dialog>
      )}
    </>
  );
}

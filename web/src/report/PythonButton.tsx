import "./python.css";
import { useState } from "preact/hooks";
import { Await } from "../components/Await";
import { copyText } from "../components/clipboard";
import { Dialog } from "../components/Dialog";
import { downloadFile } from "../components/download";
import type { Message, ScriptSection } from "../generated/types";
import { formatMessage, t } from "../i18n/messages";
import { runOperation } from "../rpc/scheduler";
import { hasUserData } from "../share/shareOptions";
import { createExperimentQuery, experimentConfig, hasData } from "../state/results";
import { caseValues } from "../state/store";

const FILE_NAME = "knn_lab.py";

const scriptQuery = createExperimentQuery("script.get_script", () => ({ case: caseValues.value }));

function Script({ passages }: { passages: ScriptSection[] }) {
  const [copied, setCopied] = useState<boolean>();
  const parts = passages.map(({ comment, lines }, index) => ({
    comment: `${index ? "\n" : ""}# ${formatMessage(comment)}\n`,
    code: lines.map((line) => `${line}\n`).join(""),
  }));
  const text = parts.map(({ comment, code }) => comment + code).join("");
  const [packingError, setPackingError] = useState<Message>();
  // Pasted cells, and data from a link or a project, have no file that the script could read.
  const downloadWithData = async () => {
    const config = experimentConfig.peek();
    if (!config) return;
    const { result, error } = await runOperation("script.pack_script", {
      config,
      name: FILE_NAME,
      script: text,
    });
    setPackingError(error);
    if (result) downloadFile(FILE_NAME.replace(".py", ".zip"), result, "application/zip");
  };
  return (
    <div class="stack">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <section class="script" tabIndex={0} aria-label={t("script.code")}>
        <pre>{parts.flatMap(({ comment, code }) => [<span key={comment}>{comment}</span>, code])}</pre>
      </section>
      <div class="button-row">
        <button type="button" class="primary" onClick={async () => setCopied(await copyText(text))}>
          {t("script.copy")}
        </button>
        <button type="button" onClick={() => downloadFile(FILE_NAME, text, "text/x-python")}>
          {t("script.download", { name: FILE_NAME })}
        </button>
        {hasUserData.value && (
          <button type="button" onClick={downloadWithData}>
            {t("script.download_with_data")}
          </button>
        )}
        <span class="small-print" role="status">
          {packingError && formatMessage(packingError)}
          {copied !== undefined && t(copied ? "script.copied" : "script.not_copied")}
        </span>
      </div>
    </div>
  );
}

export function PythonButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" disabled={!hasData.value} onClick={() => setOpen(true)}>
        {t("script.title")}
      </button>
      {open && (
        <Dialog title={t("script.title")} onClose={() => setOpen(false)}>
          <p class="small-print">{t("script.about")}</p>
          {/* Hide a stale script so that it cannot be copied. */}
          <Await query={scriptQuery}>
            {(passages) =>
              scriptQuery.status.value.pending ? <div class="skeleton" /> : <Script passages={passages} />
            }
          </Await>
        </Dialog>
      )}
    </>
  );
}

import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n/messages";
import { loadRuntimeFile, type RuntimeFile } from "../worker/files";

/** Defined at build time by tools/site.py, from the notices in tools/notices.py. */
declare const LICENCES: RuntimeFile;
const LICENCES_FILE = LICENCES;

interface Notice {
  name: string;
  licence: string;
  text: string;
}

export function Licences() {
  const [notices, setNotices] = useState<Notice[] | "failed">([]);
  useEffect(() => {
    loadRuntimeFile(LICENCES_FILE).then(
      (bytes) => setNotices(JSON.parse(new TextDecoder().decode(bytes))),
      () => setNotices("failed"),
    );
  }, []);
  if (notices === "failed") return <p role="alert">{t("about.licences_failed")}</p>;
  return (
    <div class="licences" lang="en">
      {notices.map(({ name, licence, text }) => (
        <details key={name}>
          <summary>
            {name} <span class="small-print">{licence}</span>
          </summary>
          <pre>{text}</pre>
        </details>
      ))}
    </div>
  );
}

import "./export.css";
import { useState } from "preact/hooks";
import { downloadFile } from "../../components/download";
import { Icon } from "../../components/Icon";
import { Notes } from "../../components/Notes";
import type { ExperimentConfig, ExportedFile, Message } from "../../generated/types";
import { t } from "../../i18n/messages";
import { experimentConfig } from "../../state/results";

const MIME_TYPES = {
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv",
};

const FORMAT_NAMES = { xlsx: "Excel", csv: "CSV" };

type FileType = keyof typeof MIME_TYPES;

interface Props {
  /** All rows to predict, those that pass the filters, or the tested rows. */
  scope: "all" | "filtered" | "tested";
  runExport(
    title: Message,
    args: { config: ExperimentConfig; file_type: FileType },
  ): Promise<ExportedFile | undefined>;
}

/** A download button for each file type, followed by the notes on the last export. */
export function ExportButtons({ scope, runExport }: Props) {
  const [saved, setSaved] = useState<{ config: unknown; notes: Message[] }>();
  const config = experimentConfig.value;

  async function exportTable(format: FileType): Promise<void> {
    if (!config) return;
    const usesSecondFile = scope !== "tested" || config.settings.split === "test";
    const inputFile = (usesSecondFile && config.second?.file) || config.source.file;
    const stem = (inputFile?.name ?? config.source.sample ?? "").replace(/\.[^.]+$/, "");
    const name = t(`batch.file_name_${scope}`, { name: stem, format });
    const file = await runExport({ code: "batch.saving", values: { name } }, { config, file_type: format });
    if (!file) return;
    downloadFile(name, file.data, MIME_TYPES[format]);
    setSaved({ config, notes: file.notes });
  }

  return (
    <>
      <div class="button-row export-buttons">
        <span class="small-print">{t(`batch.save_${scope}`)}</span>
        {(["xlsx", "csv"] as const).map((format) => (
          <button
            key={format}
            type="button"
            class={scope === "all" && format === "xlsx" ? "small primary" : "small"}
            aria-label={t(`batch.download_${scope}`, { format: FORMAT_NAMES[format] })}
            onClick={() => exportTable(format)}
          >
            <Icon path="M10 3v10m-4-4 4 4 4-4M4 16.5h12" />
            {FORMAT_NAMES[format]}
          </button>
        ))}
      </div>
      {saved?.config === config && <Notes notes={saved.notes} />}
    </>
  );
}

/** Where the rows to predict come from: blank labels, a second file, or another sheet. */
import { computed } from "@preact/signals";
import { useRef } from "preact/hooks";
import { FileButton } from "../../components/FileButton";
import { SelectField } from "../../components/fields";
import { Icon } from "../../components/Icon";
import { Notes } from "../../components/Notes";
import type { SecondFile } from "../../generated/types";
import { t } from "../../i18n/messages";
import { createQuery } from "../../rpc/query";
import { overviewQuery } from "../../state/results";
import { isHidden, source } from "../../state/store";
import { PasteButton } from "../data/PasteButton";
import { ReadOptionsForm } from "../data/ReadOptionsForm";
import { summaryQuery } from "./listing";
import { openSecondFile, secondFile, setSecondFile } from "./secondFile";

const secondFileQuery = createQuery(
  "files.describe_file",
  () => (secondFile.value ? { file: secondFile.value.file, reading: secondFile.value.reading ?? {} } : null),
  { scope: () => secondFile.value?.file },
);

const secondFileInfo = computed(() => {
  const [fileInfo, aligned] = [secondFileQuery.result.value, summaryQuery.result.value];
  return fileInfo && aligned ? { ...fileInfo, rows: aligned.rows, reading: aligned.reading } : fileInfo;
});

function SecondFileOptions({ file, reading = {} }: SecondFile) {
  const fileInfo = secondFileInfo.value;
  return (
    <details open={Boolean(summaryQuery.status.value.error) || undefined}>
      <summary>{t("batch.reading_options")}</summary>
      <div class="field-row">
        <ReadOptionsForm
          detected={fileInfo}
          overrides={reading}
          onChange={(next) => setSecondFile({ file, reading: next })}
        />
      </div>
      {/* Otherwise these come with the predictions. */}
      {summaryQuery.status.value.error && <Notes notes={fileInfo?.notes} />}
    </details>
  );
}

function SheetPicker() {
  const { file } = source.value;
  const data = overviewQuery.result.value;
  const others = data?.sheets.filter((sheet) => sheet !== data.reading.sheet) ?? [];
  if (!file || !others.length) return null;
  return (
    <SelectField
      hideLabel
      label={t("batch.other_sheet")}
      value=""
      options={[["", t("batch.other_sheet")], ...others.map((sheet): [string, string] => [sheet, sheet])]}
      onChange={(sheet) => setSecondFile({ file, reading: { sheet } })}
    />
  );
}

export function RowsToPredict() {
  const containerRef = useRef<HTMLElement>(null);
  const closeFile = () => {
    const container = containerRef.current;
    (container?.querySelector<HTMLElement>("[type=file]") ?? container)?.focus();
    setSecondFile(undefined);
  };
  const selectedFile = secondFile.value;
  const count = overviewQuery.result.value?.unlabeled ?? 0;
  const size = selectedFile && secondFileInfo.value;
  const title = selectedFile?.file.name ?? t(count ? "batch.blank_labels" : "batch.invitation", { count });
  return (
    <section
      ref={containerRef}
      tabIndex={-1}
      class={selectedFile || count ? "card stack" : "card stack invitation"}
    >
      <div class="heading-row">
        <div class="file-title">
          <h2>{title}</h2>
          <p class="button-row size-line">
            {size && t("batch.size", { rows: size.rows, columns: size.columns })}
            {!selectedFile && t(count ? "batch.blank_labels_help" : "batch.invitation_help")}
            {selectedFile && (
              <button type="button" class="link" onClick={closeFile}>
                {t(count ? "batch.back_to_blanks" : "batch.close_second", { count })}
              </button>
            )}
          </p>
        </div>
        {!isHidden("data") && (
          <div class="button-row">
            <FileButton testId="second-file" onFile={openSecondFile}>
              <Icon path="M5 2.5h6.5l3.5 3.5v11.5H5ZM10 8.5v6m-3-3h6" />
              {t("batch.open_second")}
            </FileButton>
            <PasteButton onFile={openSecondFile} />
            {!selectedFile && <SheetPicker />}
          </div>
        )}
      </div>
      {selectedFile && <SecondFileOptions key={selectedFile.file.id} {...selectedFile} />}
    </section>
  );
}

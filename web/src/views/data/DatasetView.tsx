/** The Data view: read options, cells, and column types and roles. */
import "./data.css";
import { useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import type { DatasetSummary } from "../../generated/types";
import { type MessageCode, t } from "../../i18n/messages";
import { ImageShapeField } from "../../images/ImageShapeField";
import { openDataFile } from "../../state/files";
import { overviewQuery } from "../../state/results";
import { isHidden, source, updateState } from "../../state/store";
import { changeReadOptions } from "../../state/transitions";
import { CellGrid } from "./CellGrid";
import { COLUMNS_PER_PAGE, ColumnList, ResetColumnsButton } from "./ColumnList";
import { MarkersField } from "./MarkersField";
import { PasteButton } from "./PasteButton";
import { ReadOptionsForm } from "./ReadOptionsForm";
import { ZERO_QUESTION_CODE, ZeroQuestion } from "./ZeroQuestion";

function DatasetSize({ data }: { data: DatasetSummary }) {
  const features = data.columns.filter((column) => column.role === "feature").length;
  const size = { rows: data.rows, columns: data.columns.length, features, classes: data.classes.length };
  return (
    <p class="button-row size-line">
      <span data-testid="size">
        {t(data.classes.length ? "sheet.size" : "sheet.size_without_classes", size)}
      </span>
      {data.unlabeled > 0 && data.unlabeled < data.rows && !isHidden("predict") && (
        <button type="button" class="link" onClick={() => updateState({ view: "predict" })}>
          {t("sheet.predict_unlabelled", { count: data.unlabeled })}
        </button>
      )}
    </p>
  );
}

/** Omits the notes that stand beside their column, unless that may be on another page of the list. */
function listGeneralNotes({ notes, columns }: DatasetSummary): DatasetSummary["notes"] {
  const omitted = [ZERO_QUESTION_CODE];
  if (columns.length <= COLUMNS_PER_PAGE)
    omitted.push(
      "dataset.left_out",
      "dataset.more_columns",
      ...columns.flatMap((column) => column.notes.map(({ code }) => code)),
    );
  return notes.filter(({ code }) => !omitted.includes(code));
}

/** Collapsed, unless something about the file's format was chosen, is in doubt or has failed. */
function ReadOptionsPanel() {
  const { reading = {} } = source.value;
  const { result: data, error } = overviewQuery.status.value;
  // It never closes by itself, since that could hide the focused control.
  const wasRelevant = useRef(false);
  wasRelevant.current ||= Boolean(
    error ||
      Object.keys(reading).length ||
      data?.image_shape ||
      (data && data.sheets.length > 1) ||
      data?.notes.some(({ code }) => code.startsWith("tables.")),
  );
  return (
    <details class="read-options" open={wasRelevant.current}>
      <summary>{t("batch.reading_options")}</summary>
      <div class="field-row">
        <ReadOptionsForm detected={data} overrides={reading} onChange={changeReadOptions} />
        <ImageShapeField data={data} reading={reading} onChange={changeReadOptions} />
        <MarkersField
          label={t("sheet.table_markers")}
          markers={reading.missing ?? []}
          onChange={(missing) => changeReadOptions({ ...reading, missing })}
        />
      </div>
    </details>
  );
}

export function DatasetView() {
  const { file, sample } = source.value;
  const { result: data, error } = overviewQuery.status.value;
  return (
    <div class="stack data-view" key={file?.id ?? sample}>
      <section class="card stack">
        <div class="heading-row">
          <div class="file-title">
            <h2>{file?.name ?? (data && t(`samples.${data.sample}` as MessageCode))}</h2>
            {data && <DatasetSize data={data} />}
          </div>
          {!isHidden("data") && <PasteButton onFile={openDataFile} />}
        </div>
        {data?.sample && (
          <div>
            <p>{t(`samples.${data.sample}_about` as MessageCode)}</p>
            <p class="small-print" data-testid="credit">
              {t(`samples.${data.sample}_credit` as MessageCode)}
            </p>
          </div>
        )}
        {file && <ReadOptionsPanel />}
        {data && <Notes notes={listGeneralNotes(data)} />}
        {data && <ZeroQuestion columns={data.columns} />}
        {error && <ResetColumnsButton />}
      </section>
      <Await query={overviewQuery}>
        {(dataset) => (
          <div class="stack">
            <ColumnList data={dataset} />
            <CellGrid data={dataset} />
          </div>
        )}
      </Await>
    </div>
  );
}

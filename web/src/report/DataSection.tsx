import { ClassTag } from "../components/ClassTag";
import { Notes } from "../components/Notes";
import { formatColumnRange } from "../controls/ranges";
import type { ColumnSummary, DatasetSummary } from "../generated/types";
import { formatCell, type MessageCode, t, translateName } from "../i18n/messages";
import { formatNumber } from "../i18n/numbers";
import { caseImageQuery } from "../images/DrawingCard";
import { PixelImage } from "../images/PixelImage";
import { features, settingsQuery } from "../state/results";
import { caseValues, source } from "../state/store";

const MAX_LISTED_VALUES = 4;

function formatColumnValues(column: ColumnSummary): string {
  const { kind, values } = column;
  const listed = values.slice(0, MAX_LISTED_VALUES).map(translateName);
  if (values.length > MAX_LISTED_VALUES) listed.push("…");
  return formatColumnRange(column) ?? listed.join(kind === "ordinal" ? " < " : " · ");
}

function Columns({ data }: { data: DatasetSummary }) {
  const weights = settingsQuery.result.value?.feature_weights ?? {};
  const weighted = Object.values(weights).some((weight) => weight !== 1);
  const formatCaseValue = (column: ColumnSummary) => {
    const text = caseValues.value[column.number] ?? data.case[column.number] ?? "";
    return formatCell(text.trim(), column) || t("settings.blank");
  };
  return (
    <table class="report-rows">
      <thead>
        <tr>
          <th>{t("report.column")}</th>
          <th>{t("report.role")}</th>
          <th>{t("report.values")}</th>
          <th class="number">{t("report.blanks")}</th>
          {weighted && <th class="number">{t("report.weight")}</th>}
          <th class="number">{t("page.new_case")}</th>
        </tr>
      </thead>
      <tbody>
        {data.columns
          .filter(({ role }) => !data.image_shape || role !== "feature")
          .map((column) => (
            <tr key={column.number}>
              <th scope="row">{translateName(column.name)}</th>
              <td class="role">{t(`report.role_${column.role}`)}</td>
              <td>{column.role !== "ignore" && formatColumnValues(column)}</td>
              <td class="number">{formatNumber(column.missing)}</td>
              {weighted && <td class="number">{weights[column.number]}</td>}
              <td class="typed">{column.role === "feature" && formatCaseValue(column)}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

export function DataSection({ data }: { data: DatasetSummary }) {
  const { file, edits = [] } = source.value;
  const rows = settingsQuery.result.value?.largest_k ?? data.rows - data.unlabeled;
  const size = { rows, features: features.value.length, classes: data.classes.length };
  const sentences = [
    t(data.task === "regression" ? "report.size_regression" : "report.size", size),
    data.unlabeled > 0 && t("report.unlabelled", { count: data.unlabeled }),
    data.reading.sheet && t("report.sheet", { name: data.reading.sheet }),
    edits.length > 0 && t("report.edited", { count: edits.length }),
  ];
  return (
    <>
      <p>{sentences.filter(Boolean).join(" ")}</p>
      {!file && <p class="small-print">{t(`samples.${data.sample}_credit` as MessageCode)}</p>}
      <p class="report-classes">
        {data.classes.map(({ label, count }, index) => (
          <span key={label}>
            <ClassTag label={index} /> <b>{formatNumber(count)}</b>
          </span>
        ))}
      </p>
      <Columns data={data} />
      {data.image_shape && (
        <p class="report-case">
          <PixelImage pixels={caseImageQuery.result.value?.pixels} label={t("images.classifier_input")} />{" "}
          {t("images.pixels_are_features", { count: features.value.length })}
        </p>
      )}
      <Notes notes={data.notes} />
    </>
  );
}

/** The searchable, paginated list of columns. */
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ClassTag } from "../../components/ClassTag";
import { Pager } from "../../components/Pager";
import type { ColumnSummary, DatasetSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { createQuery } from "../../rpc/query";
import { overviewQuery } from "../../state/results";
import { source } from "../../state/store";
import { changeColumns, resetColumnOverrides } from "../../state/transitions";
import { ColumnRow } from "./ColumnRow";

export const COLUMNS_PER_PAGE = 16;

const visibleNumbers = signal<number[]>([]);
const histogramsQuery = createQuery(
  "data.get_class_histograms",
  () => {
    const { result, pending } = overviewQuery.status.value;
    const columns = visibleNumbers.value;
    return result && !pending && columns.length ? { source: source.value, columns } : null;
  },
  { scope: () => source.value },
);

function ClassLegend({ data }: { data: DatasetSummary }) {
  if (!Object.keys(histogramsQuery.result.value ?? {}).length) return null;
  return (
    <p class="class-legend small-print">
      {t("sheet.split_by_class")}
      {data.classes.map((_, label) => (
        <ClassTag key={label} label={label} />
      ))}
    </p>
  );
}

function ColumnRows({ data, columns }: { data: DatasetSummary; columns: ColumnSummary[] }) {
  const numbers = columns.map((column) => column.number);
  useEffect(() => {
    visibleNumbers.value = numbers;
  }, [String(numbers)]);
  const histograms = histogramsQuery.result.value ?? {};
  return (
    <ul class="column-list" data-testid="columns">
      {columns.map((column) => (
        <ColumnRow
          key={column.number}
          column={column}
          rowCount={data.rows}
          classCounts={histograms[column.number]}
        />
      ))}
    </ul>
  );
}

export function ResetColumnsButton() {
  if (!Object.keys(source.value.columns ?? {}).length) return null;
  return (
    <button type="button" class="small" onClick={resetColumnOverrides}>
      {t("sheet.guess_columns")}
    </button>
  );
}

export function ColumnList({ data }: { data: DatasetSummary }) {
  const [searchText, setSearchText] = useState("");
  const [requestedPage, setPage] = useState(1);
  const isPaginated = data.columns.length > COLUMNS_PER_PAGE;
  const searchTerm = isPaginated ? searchText.trim().toLowerCase() : "";
  const hidesPixels = isPaginated && data.image_shape !== null && !searchTerm;
  const listed = hidesPixels ? data.columns.filter(({ role }) => role !== "feature") : data.columns;
  const matches = listed.filter(
    (column) =>
      translateName(column.name).toLowerCase().includes(searchTerm) || `${column.number}` === searchTerm,
  );
  const pages = Math.ceil(matches.length / COLUMNS_PER_PAGE);
  const page = Math.max(1, Math.min(requestedPage, pages));
  const renderSetRoleButton = (role: "feature" | "ignore") => {
    const eligible = matches.filter((column) => column.role !== "label" && column.kind !== "text");
    const numbers = eligible.map((column) => column.number);
    return (
      <button
        type="button"
        class="small"
        disabled={!numbers.length}
        onClick={() => changeColumns(numbers, { role })}
      >
        {t(`sheet.all_${role}`, { count: numbers.length })}
      </button>
    );
  };
  return (
    <section class="card stack">
      <div class="heading-row">
        <h2>{t("sheet.columns")}</h2>
        <ClassLegend data={data} />
      </div>
      {isPaginated && (
        <div class="button-row">
          <input
            type="search"
            class="column-search"
            aria-label={t("sheet.find_column")}
            placeholder={t("sheet.find_column")}
            value={searchText}
            onInput={(event) => setSearchText(event.currentTarget.value)}
          />
          {!hidesPixels && renderSetRoleButton("feature")}
          {!hidesPixels && renderSetRoleButton("ignore")}
        </div>
      )}
      {hidesPixels && (
        <p>
          {t("images.pixel_columns", {
            count: data.columns.length - listed.length,
            shape: data.image_shape?.join(" × "),
          })}
        </p>
      )}
      <ColumnRows
        data={data}
        columns={matches.slice((page - 1) * COLUMNS_PER_PAGE, page * COLUMNS_PER_PAGE)}
      />
      {!matches.length && <p class="small-print">{t("sheet.no_column_found")}</p>}
      <Pager page={page} pages={pages} onChange={setPage} />
      <div class="heading-row">
        <p class="small-print">{t("sheet.columns_help")}</p>
        <ResetColumnsButton />
      </div>
    </section>
  );
}

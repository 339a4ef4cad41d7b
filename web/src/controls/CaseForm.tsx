/** A form for the new case, made from the feature columns. */
import { useId, useState } from "preact/hooks";
import { SelectField } from "../components/fields";
import type { ColumnSummary } from "../generated/types";
import { t, translateName } from "../i18n/messages";
import { features, overviewQuery, predictionQuery } from "../state/results";
import { caseValues, updateState } from "../state/store";
import { formatColumnRange } from "./ranges";

const INITIAL_FIELD_COUNT = 8;
const MAX_SELECT_OPTIONS = 30;

function CaseField({ column }: { column: ColumnSummary }) {
  const id = useId();
  const text = caseValues.value[column.number] ?? overviewQuery.result.value?.case[column.number] ?? "";
  const setValue = (value: string) => updateState({ case: { ...caseValues.peek(), [column.number]: value } });
  if (column.kind === "ordinal" || (column.kind !== "number" && column.values.length <= MAX_SELECT_OPTIONS)) {
    const values = [...new Set([...column.values, text, ""])];
    const options = values.map((value): [string, string] => [
      value,
      value ? translateName(value) : t("settings.blank"),
    ]);
    return (
      <SelectField label={translateName(column.name)} value={text} options={options} onChange={setValue} />
    );
  }
  const range = formatColumnRange(column);
  const hasRange = range !== null;
  return (
    <div class={hasRange ? "field ranged" : "field"}>
      <label for={id}>{translateName(column.name)}</label>
      <input
        id={id}
        // Phones' number pads have no minus sign.
        inputMode={(column.low ?? -1) >= 0 && !column.date_range.length ? "decimal" : "text"}
        autocomplete="off"
        aria-describedby={hasRange ? `${id}-range` : undefined}
        list={hasRange ? undefined : `${id}-values`}
        placeholder={t("settings.blank")}
        value={text}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      {hasRange && <small id={`${id}-range`}>{range}</small>}
      {!hasRange && (
        <datalist id={`${id}-values`}>
          {column.values.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export function CaseForm() {
  const [showAll, setShowAll] = useState(false);
  const columns = features.value;
  const example = predictionQuery.result.value?.example;
  const visibleColumns = showAll ? columns : columns.slice(0, INITIAL_FIELD_COUNT);
  return (
    <section class="card case-form" aria-labelledby="case-title">
      <div class="heading-row">
        <h2 id="case-title">{t("page.new_case")}</h2>
        {Object.keys(caseValues.value).length > 0 && (
          <button type="button" class="link" onClick={() => updateState({ case: {} })}>
            {t("settings.reset_case")}
          </button>
        )}
      </div>
      {example && <p class="small-print">{t("page.case_from_row", { row: example.row })}</p>}
      {!overviewQuery.result.value && <div class="skeleton" />}
      <div class="fields">
        {visibleColumns.map((column) => (
          <CaseField key={column.number} column={column} />
        ))}
      </div>
      {columns.length > INITIAL_FIELD_COUNT && (
        <button type="button" class="link" aria-expanded={showAll} onClick={() => setShowAll(!showAll)}>
          {showAll ? t("settings.fewer_columns") : t("settings.all_columns", { count: columns.length })}
        </button>
      )}
    </section>
  );
}

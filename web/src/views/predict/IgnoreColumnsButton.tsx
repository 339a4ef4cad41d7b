import type { ColumnSummary, Message } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { features } from "../../state/results";
import { changeColumns } from "../../state/transitions";

const MAX_NAMED_COLUMNS = 3;

function isMissingColumn(column: ColumnSummary, { code, values }: Message): boolean {
  if (code === "dataset.missing_columns") return (values.columns as unknown[]).includes(column.name);
  return code === "dataset.mostly_blank" && values.number === column.number;
}

/** Offers to ignore the features missing from the new rows, provided that at least one feature remains. */
export function IgnoreColumnsButton({ notes }: { notes: Message[] }) {
  const columns = features.value.filter((column) => notes.some((note) => isMissingColumn(column, note)));
  const numbers = columns.map((column) => column.number);
  if (!columns.length || columns.length === features.value.length) return null;
  const names = columns.map((column) => translateName(column.name));
  const ignoreColumns = () => {
    document.getElementById("predict-results")?.focus();
    void changeColumns(numbers, { role: "ignore" });
  };
  return (
    <div class="button-row">
      <button type="button" class="small" onClick={ignoreColumns}>
        {names.length > MAX_NAMED_COLUMNS
          ? t("batch.leave_out_many", { count: names.length })
          : t("batch.leave_out", { names })}
      </button>
    </div>
  );
}

/** Asks whether a column's isolated zeros are missing values. One click answers for one column. */
import type { ColumnSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { changeColumns } from "../../state/transitions";

export const ZERO_QUESTION_CODE = "dataset.zeros_ambiguous";

export function ZeroQuestion({ columns }: { columns: ColumnSummary[] }) {
  const questions = columns.flatMap((column) =>
    column.notes
      .filter((note) => note.code === ZERO_QUESTION_CODE)
      .map((note) => ({ number: column.number, name: translateName(column.name), count: note.values.count })),
  );
  if (!questions.length) return null;
  return (
    <div class="zero-question" data-testid="zero-question">
      <p>{t("sheet.zeros_question")}</p>
      {questions.map(({ number, name, count }) => (
        <fieldset key={number} class="button-row" aria-label={name}>
          <span>{t("sheet.zeros_in", { name, count })}</span>
          <button type="button" class="small" onClick={() => changeColumns([number], { missing: ["0"] })}>
            {t("sheet.zeros_missing")}
          </button>
          <button type="button" class="small" onClick={() => changeColumns([number], { not_missing: ["0"] })}>
            {t("sheet.zeros_real")}
          </button>
        </fieldset>
      ))}
    </div>
  );
}

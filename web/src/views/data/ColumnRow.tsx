/** One column's histogram, kind and role, with what was inferred about it and the controls that undo that. */
import { useId, useState } from "preact/hooks";
import { SelectField } from "../../components/fields";
import { Notes } from "../../components/Notes";
import { KINDS, ROLES } from "../../generated/constants";
import type { ColumnSummary } from "../../generated/types";
import { formatMessage, t, translateName } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { changeColumns } from "../../state/transitions";
import { ColumnHistogram } from "./ColumnHistogram";
import { MarkersField } from "./MarkersField";
import { OrderEditor } from "./OrderEditor";
import { ZERO_QUESTION_CODE } from "./ZeroQuestion";

const SWITCHES = [
  "merge_case",
  "merge_spellings",
  "empty_as_zero",
  "plain_numbers",
  "fractions",
  "day_first",
] as const;
/** Reasons that would repeat for most columns, and that the kind and role menus already imply. */
const EVIDENT_REASONS =
  /^dataset\.(kind_(numbers|repeating|distinct|dates|ordered|as_label)|role_feature|\w+_(chosen|declared))$/;
/** Notes that are shown in a shorter form. */
const CONDENSED_NOTES = ["dataset.markers", "dataset.empty_as_zero", ZERO_QUESTION_CODE];

function ColumnOptions({ column }: { column: ColumnSummary }) {
  const { number, markers, switches } = column;
  const setMarkers = (next: string[]) =>
    changeColumns([number], {
      missing: next.filter((marker) => !markers.includes(marker)),
      not_missing: markers.filter((marker) => !next.includes(marker)),
    });
  return (
    <>
      {column.kind === "ordinal" && <OrderEditor column={column} />}
      <div class="stack">
        <MarkersField label={t("sheet.column_markers")} markers={markers} onChange={setMarkers} />
        {SWITCHES.filter((name) => name in switches).map((name) => (
          <label key={name} class="column-switch">
            <input
              type="checkbox"
              checked={switches[name]}
              onChange={(event) => changeColumns([number], { [name]: event.currentTarget.checked })}
            />
            {t(`sheet.${name}`)}
          </label>
        ))}
      </div>
    </>
  );
}

function listFacts(column: ColumnSummary, rowCount: number): string[] {
  const { missing, markers } = column;
  const reasons = [column.kind_reason, column.reason].filter(({ code }) => !EVIDENT_REASONS.test(code));
  const facts = reasons.map(formatMessage);
  if (column.kind === "ordinal") facts.push(column.values.map(translateName).join(" < "));
  if (column.switches.empty_as_zero) facts.push(t("sheet.empty_is_zero"));
  if (missing) {
    const text = t("sheet.blanks", { count: missing, share: formatPercent(missing / rowCount) });
    facts.push(
      markers.length
        ? t("sheet.blanks_written", { text, markers: markers.map((marker) => `“${marker}”`) })
        : text,
    );
  }
  return facts;
}

export function ColumnRow(props: { column: ColumnSummary; rowCount: number; classCounts?: number[][] }) {
  const { column, classCounts } = props;
  const { number } = column;
  const name = translateName(column.name);
  const optionsId = useId();
  const [isOpen, setOpen] = useState(false);
  const facts = listFacts(column, props.rowCount);
  const notes =
    column.role === "ignore" ? [] : column.notes.filter(({ code }) => !CONDENSED_NOTES.includes(code));
  return (
    <li class={`role-${column.role}`} data-column={number}>
      <div class="column-about">
        <h3>
          <span class="column-number">{number}</span> {name}
        </h3>
        {facts.length > 0 && <p class="small-print">{facts.join(" · ")}</p>}
      </div>
      <ColumnHistogram column={column} classCounts={classCounts} />
      <SelectField
        hideLabel
        label={t("sheet.kind_of", { name })}
        value={column.kind}
        options={KINDS.map((kind) => [kind, t(`sheet.kind_${kind}`)])}
        onChange={(kind) => changeColumns([number], { kind })}
      />
      <SelectField
        hideLabel
        label={t("sheet.role_of", { name })}
        value={column.role}
        options={ROLES.map((role) => [role, t(`sheet.role_${role}`)])}
        onChange={(role) => changeColumns([number], { role })}
      />
      <button
        type="button"
        class="small options-toggle"
        aria-label={t("sheet.options_of", { name })}
        title={t("sheet.options_of", { name })}
        aria-expanded={isOpen}
        aria-controls={isOpen ? optionsId : undefined}
        onClick={() => setOpen(!isOpen)}
      >
        ⋯
      </button>
      <Notes notes={notes} />
      {isOpen && (
        <div id={optionsId} class="column-options">
          <ColumnOptions column={column} />
        </div>
      )}
    </li>
  );
}

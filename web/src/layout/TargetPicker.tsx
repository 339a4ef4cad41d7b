/** "Predict [column]", with the choice between classes and a number for a numeric target. */
import { useId, useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { SelectField } from "../components/fields";
import type { ColumnOverride, ColumnSummary, DatasetSummary } from "../generated/types";
import { t, translateName } from "../i18n/messages";
import { formatNumber } from "../i18n/numbers";
import { overviewQuery, target } from "../state/results";
import { source } from "../state/store";
import { changeColumns } from "../state/transitions";

const MODES = ["regression", "classification", "median", "cuts"] as const;
type Mode = (typeof MODES)[number];

function parseCuts(text: string): number[] | null {
  const cuts = text
    .normalize("NFKC")
    .split(/[\s,;、]+/)
    .filter(Boolean)
    .map(Number);
  return cuts.length && cuts.every(Number.isFinite) ? [...new Set(cuts)].sort((a, b) => a - b) : null;
}

function CutsDialog(props: { data: DatasetSummary; column: ColumnSummary; onClose(): void }) {
  const { data, column, onClose } = props;
  const id = useId();
  const [text, setText] = useState(data.cuts.join(", "));
  const cuts = parseCuts(text);
  const submit = (event: Event) => {
    event.preventDefault();
    if (cuts) void changeColumns([column.number], { role: "label", cuts });
    onClose();
  };
  return (
    <Dialog title={t("page.cuts_title", { column: translateName(column.name) })} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <div class="field">
          <label for={id}>{t("page.cuts_label")}</label>
          <input
            id={id}
            autofocus
            autocomplete="off"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <small>
            {t("page.cuts_help")}{" "}
            {column.low !== null &&
              column.high !== null &&
              `(${t("settings.range", { low: formatNumber(column.low), high: formatNumber(column.high) })})`}
          </small>
        </div>
        <button type="submit" class="primary" disabled={!cuts}>
          {t("settings.apply")}
        </button>
      </form>
    </Dialog>
  );
}

/** Two classes gain nothing from being averaged or cut, and a sample's numeric classes are only codes. */
function hasNumericTarget(
  { task, cuts, sample, target_candidates: [current] }: DatasetSummary,
  override?: ColumnOverride,
): boolean {
  if (task === "regression" || cuts.length) return true;
  return Boolean(current?.has_quantities) && (!sample || override?.task !== undefined);
}

function TaskPicker({ data, column }: { data: DatasetSummary; column: ColumnSummary }) {
  const [isEditingCuts, setEditingCuts] = useState(false);
  const override = source.value.columns?.[column.number];
  if (!hasNumericTarget(data, override)) return null;
  const isCutAtValues = data.cuts.length > 0 && override?.cuts !== "median";
  const options: [Mode | "current", string][] = MODES.map((mode) => [mode, t(`page.task_${mode}`)]);
  if (isCutAtValues) options.splice(-1, 0, ["current", t("page.task_cut_at", { cuts: data.cuts })]);
  const selectMode = (mode: Mode | "current") => {
    if (mode === "cuts") setEditingCuts(true);
    else if (mode === "median") void changeColumns([column.number], { role: "label", cuts: "median" });
    else if (mode !== "current") void changeColumns([column.number], { role: "label", task: mode, cuts: [] });
  };
  return (
    <>
      <SelectField
        hideLabel
        label={t("page.task")}
        value={isEditingCuts ? "cuts" : isCutAtValues ? "current" : data.cuts.length ? "median" : data.task}
        options={options}
        onChange={selectMode}
      />
      {isEditingCuts && <CutsDialog data={data} column={column} onClose={() => setEditingCuts(false)} />}
    </>
  );
}

export function TargetPicker() {
  const [data, column] = [overviewQuery.result.value, target.value];
  if (!data) return null;
  const options = data.columns.map(({ number, name }): [string, string] => [
    String(number),
    translateName(name),
  ]);
  if (!column) options.unshift(["", "…"]);
  return (
    <div class="target-picker">
      <SelectField
        label={t("page.predict_column")}
        value={String(column?.number ?? "")}
        options={options}
        onChange={(number) => changeColumns([Number(number)], { role: "label" })}
      />
      {column && <TaskPicker data={data} column={column} />}
    </div>
  );
}

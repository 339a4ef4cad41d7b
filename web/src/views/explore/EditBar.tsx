/** Point editing controls: the keyboard equivalents of tapping and dragging in the plot. */

import { SelectField } from "../../components/fields";
import { getClassName, getRowName, t } from "../../i18n/messages";
import { overviewQuery } from "../../state/results";
import { isHidden } from "../../state/store";
import { camera } from "./camera";
import {
  addPoint,
  canRemoveRow,
  edits,
  relabelRow,
  removeRow,
  resetEdits,
  selectedRow,
  selectRow,
  setTargetToAdd,
  targetToAdd,
} from "./editing";
import { casePosition, findRowIndex, type Scene } from "./scene";

const MAX_SELECT_OPTIONS = 50;

interface TargetFieldProps {
  kind: "add" | "picked";
  value: number | undefined;
  onChange(target: number): void;
}

/** Commits on change, not on each key, because every commit is an edit. */
function ValueField({ kind, value, onChange }: TargetFieldProps) {
  return (
    <div class="field">
      <label for={`${kind}-value`}>{t(`plot.${kind}_value`)}</label>
      <input
        id={`${kind}-value`}
        type="number"
        step="any"
        required
        value={value ?? ""}
        onChange={({ currentTarget: input }) => input.validity.valid && onChange(input.valueAsNumber)}
      />
    </div>
  );
}

function ClassField({ kind, value, onChange }: TargetFieldProps) {
  const labels = [...(overviewQuery.result.value?.classes.keys() ?? [])];
  return (
    <SelectField
      label={t(`plot.${kind}_class`)}
      value={String(value)}
      options={labels.map((label) => [String(label), getClassName(label)])}
      onChange={(label) => onChange(Number(label))}
    />
  );
}

function RowField({ scene: { points } }: { scene: Scene }) {
  if (points.rows.length > MAX_SELECT_OPTIONS) {
    return (
      <div class="field">
        <label for="picked-row">{t("plot.picked")}</label>
        <input
          id="picked-row"
          inputMode="numeric"
          autocomplete="off"
          placeholder={t("plot.row_number")}
          value={selectedRow.value || ""}
          onInput={({ currentTarget: input }) => selectRow(Number.parseInt(input.value, 10) || 0)}
        />
      </div>
    );
  }
  const rows = [...points.rows].map((row, index): [string, string] => [
    String(row),
    getRowName({ row, name: points.names[index] ?? "" }),
  ]);
  return (
    <SelectField
      label={t("plot.picked")}
      value={String(points.rows.includes(selectedRow.value) ? selectedRow.value : 0)}
      options={[["0", t("plot.none_picked")], ...rows]}
      onChange={(row) => selectRow(Number(row))}
    />
  );
}

function AddButton() {
  function addAtCenter(): void {
    const center = camera.peek()?.getCenter();
    if (center) addPoint(center);
  }
  return (
    <button type="button" disabled={!casePosition.value} onClick={addAtCenter}>
      {t("plot.add")}
    </button>
  );
}

export function EditBar({ scene }: { scene: Scene }) {
  const row = selectedRow.value;
  const target = scene.points.targets[findRowIndex(scene.points, row)];
  const TargetField = scene.points.color_scale ? ValueField : ClassField;
  return (
    <div class="edit-bar">
      <div>
        {scene.points.kind !== "line" && (
          <TargetField kind="add" value={targetToAdd.value} onChange={setTargetToAdd} />
        )}
        <AddButton />
      </div>
      <div>
        <RowField scene={scene} />
        <fieldset disabled={target === undefined}>
          <TargetField kind="picked" value={target} onChange={(newTarget) => relabelRow(row, newTarget)} />
          <button type="button" disabled={!canRemoveRow.value} onClick={() => removeRow(row)}>
            {t("plot.remove")}
          </button>
        </fieldset>
      </div>
    </div>
  );
}

/** Shows the number of edits, with a reset button. */
export function ResetEdits() {
  if (!edits.value.length || isHidden("edit")) return null;
  return (
    <span class="button-row edit-log">
      <span class="small-print">{t("plot.edits", { count: edits.value.length })}</span>
      <button type="button" class="small" onClick={resetEdits}>
        {t("plot.reset")}
      </button>
    </span>
  );
}

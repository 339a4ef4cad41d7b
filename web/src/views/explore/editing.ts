/** Edits to the training rows. The state stores them as a log. */
import { computed, signal } from "@preact/signals";
import type { Edit, Scatter } from "../../generated/types";
import { overviewQuery, predictionQuery } from "../../state/results";
import { caseValues, isHidden, selectState, source, updateState } from "../../state/store";
import { canPlaceRows, dataKey, positionToValues, scatterQuery } from "./scene";
import type { Pair } from "./viewport";

export const canEdit = computed(() => canPlaceRows.value && !isHidden("edit"));
export const editModeEnabled = signal(false);
export const isEditing = computed(() => editModeEnabled.value && canEdit.value);
// Leave edit mode when the dataset or lesson step changes, so that a tap does not add a point.
for (const dependency of [dataKey, selectState("lesson")]) {
  dependency.subscribe(() => {
    editModeEnabled.value = false;
  });
}
export const edits = computed(() => source.value.edits ?? []);

const isRegression = () => overviewQuery.result.value?.task === "regression";
const isLine = () => scatterQuery.result.peek()?.kind === "line";

const selectedTarget = signal<{ data: string; target: number } | null>(null);
/** The class index or value of new points. A value starts at the case's prediction. */
export const targetToAdd = computed(() => {
  if (selectedTarget.value?.data === dataKey.value) return selectedTarget.value.target;
  return isRegression() ? Number((predictionQuery.result.value?.value ?? 0).toPrecision(4)) : 0;
});
export function setTargetToAdd(target: number): void {
  selectedTarget.value = { data: dataKey.peek(), target };
}

const selection = signal({ data: "", row: 0 });
/** The selected row number, or 0 for none. */
export const selectedRow = computed(() => (selection.value.data === dataKey.value ? selection.value.row : 0));
export function selectRow(row: number): void {
  selection.value = { data: dataKey.peek(), row };
}

/** The position of the row being dragged. It is drawn there until `points` is replaced by the edited data. */
export const draggedPoint = signal<{ points: Scatter; row: number; position: Pair; dropped?: true } | null>(
  null,
);

function setEdits(log: Edit[]): void {
  const { edits: _, ...unedited } = source.peek();
  updateState({ source: log.length ? { ...unedited, edits: log } : unedited });
}

function getTargetText(target: number): string {
  return isRegression() ? String(target) : (overviewQuery.result.peek()?.classes[target]?.label ?? "");
}

function isRemoved(row: number): boolean {
  return edits.peek().some((edit) => edit.action === "remove" && edit.row === row);
}

function appendEdits(...added: Edit[]): void {
  // A removed point stays on screen for a moment, and may be pressed again.
  if (!added.some(({ row }) => row && isRemoved(row))) setEdits([...edits.peek(), ...added]);
}

/**
 * Adds a row at `position`. Its other features take the case's values, so that it lies in the displayed
 * slice.
 */
export function addPoint(position: Pair): void {
  const data = overviewQuery.result.peek();
  if (!data) return;
  const others = Object.entries(data.case).map(([key, text]) => [key, caseValues.peek()[key] ?? text]);
  const values = { ...Object.fromEntries(others), ...positionToValues(position) };
  // Later points keep this target, although the prediction changes.
  setTargetToAdd(targetToAdd.peek());
  appendEdits({ action: "add", values, label: getTargetText(isLine() ? position[1] : targetToAdd.peek()) });
  selectRow(data.rows + edits.peek().filter((edit) => edit.action === "add").length);
}

export function commitDrag(): void {
  const drag = draggedPoint.peek();
  if (!drag || drag.dropped) return;
  draggedPoint.value = { ...drag, dropped: true };
  const { row, position } = drag;
  const move: Edit = { action: "move", row, values: positionToValues(position) };
  if (isLine()) appendEdits(move, { action: "relabel", row, label: getTargetText(position[1]) });
  else appendEdits(move);
}

export function relabelRow(row: number, target: number): void {
  appendEdits({ action: "relabel", row, label: getTargetText(target) });
}

/** One row must stay, or there would be no plot to add points to. */
export const canRemoveRow = computed(() => (scatterQuery.result.value?.rows.length ?? 0) > 1);

export function removeRow(row: number): void {
  if (!canRemoveRow.peek()) return;
  appendEdits({ action: "remove", row });
  selectRow(0);
}

export function resetEdits(): void {
  selectRow(0);
  setEdits([]);
}

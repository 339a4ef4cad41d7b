/** The explanation queries, and the selected step, page and row. */
import { batch, computed, effect, signal } from "@preact/signals";
import { createExperimentQuery } from "../../state/results";
import { caseValues, selectState, source, state, updateState } from "../../state/store";

export const DISTANCES_STEP = 2;
export const DECIDING_STEP = 6;

export const focus = selectState("focus");
const selectedStep = selectState("step");
export const step = computed(() => selectedStep.value ?? 1);

export const listPage = signal(1);
/** The training row whose distance calculation is shown, or null for the nearest. */
export const expandedRow = signal<number | null>(null);

const getListPosition = () => ({ page: listPage.value, opened: expandedRow.value });
const caseQuery = createExperimentQuery(
  "explain.get_explanation",
  () => (focus.value ? null : { case: caseValues.value, focus: null, ...getListPosition() }),
  { continuous: true },
);
// Explaining a tested or predicted row may first require the whole evaluation or batch prediction.
const rowQuery = createExperimentQuery(
  "explain.get_explanation",
  () => (focus.value ? { case: {}, focus: focus.value, ...getListPosition() } : null),
  {
    slow: true,
  },
);
export const explanationQuery = computed(() => (focus.value ? rowQuery : caseQuery));

source.subscribe(resetListPosition);
focus.subscribe(resetListPosition);
step.subscribe(() => {
  listPage.value = 1;
});

function resetListPosition(): void {
  batch(() => {
    listPage.value = 1;
    expandedRow.value = null;
  });
}

// Editing the new case clears the focused row, so that the case is explained instead.
let previousState = state.peek();
effect(() => {
  const current = state.value;
  const caseChanged =
    current.focus && current.focus === previousState.focus && current.case !== previousState.case;
  previousState = current;
  if (caseChanged) updateState({ focus: undefined });
});

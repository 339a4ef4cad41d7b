/** The plot's data. Each query takes only the arguments that affect its result, so a drag triggers none. */
import { batch, computed, signal } from "@preact/signals";
import type { Axis, PlotChoice, PlotSpace, PlotWindow, Scatter, State } from "../../generated/types";
import { formatMessage, t } from "../../i18n/messages";
import { createQuery } from "../../rpc/query";
import { createExperimentQuery, experimentConfig, predictionQuery } from "../../state/results";
import { caseValues, selectState, source, updateState } from "../../state/store";
import { positionToText, snapPosition } from "./axisValues";
import type { Pair } from "./viewport";

export interface Scene {
  points: Scatter;
  xAxis: Axis;
  yAxis: Axis;
  space: PlotSpace;
}

type Case = State["case"];

const [selectedAxes, showsMap] = [selectState("axes"), selectState("map")];
export const plotChoice = computed((): PlotChoice => ({ axes: selectedAxes.value, map: showsMap.value }));

/** Identifies the dataset, excluding edits. The camera and the selected row reset when it changes. */
export const dataKey = computed(() => JSON.stringify({ ...source.value, edits: undefined }));

export const scatterQuery = createQuery(
  "explore.get_scatter",
  () => {
    const config = experimentConfig.value;
    if (!config) return null;
    // No point moves with these, so their sliders do not transfer and redraw the points.
    const { k, weights, positive, threshold, origin, ...settings } = config.settings;
    return { config: { ...config, settings }, choice: plotChoice.value };
  },
  { scope: () => dataKey.value },
);

const plotKey = computed(() => scatterQuery.result.value?.key);
const plotKind = computed(() => scatterQuery.result.value?.kind);
/** The axes that show a feature. */
const featureAxes = computed(
  () =>
    scatterQuery.result.value?.axes
      .slice(0, plotKind.value === "line" ? 1 : 2)
      .filter((axis) => axis.column) ?? [],
);
/** False on the map, where a position does not determine the features. */
export const canPlaceRows = computed(() => featureAxes.value.length > 0);

/**
 * The case with its values on the axes blanked, which a drag leaves unchanged. It never denotes the example
 * row, so the regions come from all training rows.
 */
export function getOffAxisValues(): Case {
  return { ...caseValues.value, ...Object.fromEntries(featureAxes.value.map((axis) => [axis.column, ""])) };
}

/** The case's last dragged position, which is known without a request to the worker. */
const lastDrop = signal<{ values: Case; points?: Scatter; position: Pair } | null>(null);
export const draggedCasePosition = computed(() => {
  const last = lastDrop.value;
  return last?.values === caseValues.value && last.points === scatterQuery.result.value
    ? last.position
    : null;
});

export const plotSpaceQuery = createExperimentQuery("explore.get_plot_space", () =>
  plotKind.value && plotKind.value !== "distances"
    ? { choice: plotChoice.value, case: draggedCasePosition.value ? getOffAxisValues() : caseValues.value }
    : null,
);

let lastScene: Scene | null = null;

/** The points and their plot space. After an axis change, the previous scene stays until both have loaded. */
export const scene = computed((): Scene | null => {
  const [points, plotSpace] = [scatterQuery.result.value, plotSpaceQuery.result.value];
  const [xAxis, yAxis] = points?.axes ?? [];
  if (!points || !plotSpace || !xAxis || !yAxis) lastScene = null;
  else if (plotSpace.key === points.key) lastScene = { points, xAxis, yAxis, space: plotSpace };
  return lastScene;
});

let lastPosition: number[] | null = null;

export const casePosition = computed((): Pair | null => {
  const { result, pending } = plotSpaceQuery.status.value;
  if (draggedCasePosition.value) lastPosition = draggedCasePosition.value;
  else if (!pending && experimentConfig.value) lastPosition = result?.case ?? null;
  if (plotKind.value !== "line") return lastPosition?.length === 2 ? (lastPosition as Pair) : null;
  // The case lies on the fitted line.
  const value = predictionQuery.result.value?.value;
  return lastPosition && typeof value === "number" ? [lastPosition[0] as number, value] : null;
});

/** The values of the features on the axes. */
export function positionToValues(position: Pair): Case {
  return Object.fromEntries(
    featureAxes.peek().map((axis, index) => [axis.column, positionToText(axis, position[index] as number)]),
  );
}

export function moveCase(position: Pair): void {
  const values = { ...caseValues.peek(), ...positionToValues(position) };
  const points = scatterQuery.result.peek();
  const snapped = points?.axes.map((axis, index) => snapPosition(axis, position[index] as number));
  batch(() => {
    lastDrop.value = { values, points, position: snapped as Pair };
    updateState({ case: values });
  });
}

/** The visible window, updated when a zoom gesture ends. */
export const visibleWindow = signal<{ data: string; key: string; window: PlotWindow } | null>(null);

export const regionsQuery = createExperimentQuery(
  "explore.get_decision_regions",
  () => {
    const current = visibleWindow.value;
    if (current?.data !== dataKey.value || current.key !== plotKey.value) return null;
    if (scatterQuery.status.value.pending || !canPlaceRows.value) return null;
    return { choice: plotChoice.value, window: current.window, case: getOffAxisValues() };
  },
  { slow: true, continuous: true },
);

export function getPointPosition({ xAxis, yAxis }: Scene, index: number): Pair {
  return [xAxis.positions[index] as number, yAxis.positions[index] as number];
}

/** The text alternative of the plot. */
export function describeScene({ points, xAxis, yAxis }: Scene): string {
  const [x, y] = [formatMessage(xAxis.title), formatMessage(yAxis.title)];
  return t("plot.title", { count: points.rows.length, x, y });
}

/** A row's index among the points, or -1. The rows are in ascending order. */
export function findRowIndex({ rows }: Scatter, row: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle] as number) < row) low = middle + 1;
    else high = middle;
  }
  return rows[low] === row ? low : -1;
}

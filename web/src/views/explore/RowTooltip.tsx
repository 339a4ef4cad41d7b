/** A tooltip for the hovered or selected row. */

import { computed, signal } from "@preact/signals";
import { ClassTag } from "../../components/ClassTag";
import { formatCell, getRowName, t, translateName } from "../../i18n/messages";
import { imageShape } from "../../images/imageShape";
import { Thumbnail } from "../../images/Thumbnail";
import { createQuery } from "../../rpc/query";
import { experimentConfig, features } from "../../state/results";
import { source } from "../../state/store";
import { isEditing, selectedRow } from "./editing";
import { createPointLocator } from "./pointLayout";
import { findRowIndex, type Scene } from "./scene";
import { ValueTag } from "./targets";
import { isInside, type Viewport } from "./viewport";

const MAX_COLUMNS = 7;

export const hoveredRow = signal(0);
const tooltipRow = computed(() => hoveredRow.value || (isEditing.value ? 0 : selectedRow.value));
const rowQuery = createQuery("explore.get_plotted_row", () =>
  experimentConfig.value && tooltipRow.value ? { source: source.value, row: tooltipRow.value } : null,
);

export function RowTooltip({ scene, view }: { scene: Scene; view: Viewport }) {
  const row = rowQuery.result.value;
  const index = row?.row === tooltipRow.value ? findRowIndex(scene.points, row.row) : -1;
  if (!row || index < 0) return null;
  const [left, top] = createPointLocator(scene, view)(index);
  if (!isInside(view, [left, top])) return null;
  const onAxis = (column: { number: number }) =>
    Number(scene.points.axes.some((axis) => axis.column === column.number));
  const target = scene.points.targets[index] as number;
  const columns = imageShape.value ? [] : [...features.value].sort((a, b) => onAxis(b) - onAxis(a));
  // Translating in proportion to the point's x position keeps the tooltip inside the plot.
  const translate = `${(-100 * left) / view.width}% ${top > view.height / 2 ? "calc(-100% - 16px)" : "16px"}`;
  return (
    <div class="row-tip" data-testid="row-tip" style={{ left: `${left}px`, top: `${top}px`, translate }}>
      <strong>{getRowName(row)}</strong>
      {scene.points.color_scale ? <ValueTag value={target} /> : <ClassTag label={target} />}
      <Thumbnail row={row.row} />
      <dl>
        {columns.slice(0, MAX_COLUMNS).map((column) => (
          <div key={column.number}>
            <dt>{translateName(column.name)}</dt>
            <dd>{formatCell(row.cells[column.number] ?? "", column) || t("settings.blank")}</dd>
          </div>
        ))}
      </dl>
      {columns.length > MAX_COLUMNS && t("plot.more_columns", { count: columns.length - MAX_COLUMNS })}
    </div>
  );
}

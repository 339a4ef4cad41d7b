/** Focusable buttons over the case and the selected point, for moving them by keyboard. */
import { formatMessage, getRowName, t } from "../../i18n/messages";
import { formatPosition } from "./axisValues";
import { camera } from "./camera";
import { commitDrag, draggedPoint, removeRow, selectedRow } from "./editing";
import { createPointLocator } from "./pointLayout";
import { casePosition, findRowIndex, getPointPosition, moveCase, type Scene } from "./scene";
import { getTargetMark } from "./targets";
import { isInside, offsetPosition, type Pair, toPixels, type Viewport } from "./viewport";

interface Props {
  scene: Scene;
  view: Viewport;
}

const ARROWS: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const SHIFT_STEP_COUNT = 10;

function Handle(
  props: Props & {
    kind: "case" | "point";
    name: string;
    position: Pair;
    onMove(position: Pair): void;
    onMoveEnd?(): void;
    onDelete?(): void;
  },
) {
  const { scene, view, position } = props;
  const [left, top] = toPixels(view, position);
  if (!isInside(view, [Math.round(left), Math.round(top)])) return null;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Delete" || event.key === "Backspace") props.onDelete?.();
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    const steps = event.shiftKey ? SHIFT_STEP_COUNT : 1;
    const next = offsetPosition(view, position, [arrow[0] * steps, arrow[1] * steps]).map((moved, axis) =>
      // An ordinal axis moves by one level.
      scene.points.axes[axis]?.levels.length ? (position[axis] as number) + (arrow[axis] as number) : moved,
    ) as Pair;
    const nextPixel = toPixels(view, next);
    // Pan the view when the handle would leave it.
    if (!isInside(view, nextPixel)) camera.peek()?.panBy(left - nextPixel[0], top - nextPixel[1]);
    props.onMove(next);
  }

  const [x, y] = [formatMessage(scene.xAxis.title), formatMessage(scene.yAxis.title)];
  return (
    <button
      type="button"
      class="plot-handle"
      data-handle={props.kind}
      style={{ left: `${left}px`, top: `${top}px` }}
      aria-label={t("plot.handle", {
        name: props.name,
        x,
        y,
        across: formatPosition(scene.xAxis, position[0]),
        up: formatPosition(scene.yAxis, position[1]),
      })}
      onKeyDown={onKeyDown}
      onKeyUp={props.onMoveEnd}
      onBlur={props.onMoveEnd}
    />
  );
}

export function CaseHandle(props: Props) {
  const position = casePosition.value;
  return (
    position && (
      <Handle {...props} kind="case" name={t("page.new_case")} position={position} onMove={moveCase} />
    )
  );
}

function getSelectedPoint(scene: Scene) {
  const [row, drag] = [selectedRow.value, draggedPoint.value];
  const index = findRowIndex(scene.points, row);
  if (index < 0) return null;
  const isDragged = drag?.row === row && (drag.points === scene.points || !drag.dropped);
  return { row, index, isDragged, position: isDragged ? drag.position : getPointPosition(scene, index) };
}

export function PointHandle(props: Props) {
  const { points } = props.scene;
  const point = getSelectedPoint(props.scene);
  if (!point) return null;
  const { row, index, position } = point;
  return (
    <Handle
      {...props}
      kind="point"
      name={getRowName({ row, name: points.names[index] ?? "" })}
      position={position}
      onMove={(next) => {
        draggedPoint.value = { points, row, position: next };
      }}
      onMoveEnd={commitDrag}
      onDelete={() => removeRow(row)}
    />
  );
}

export function SelectedMark({ scene, view }: Props) {
  const point = getSelectedPoint(scene);
  if (!point) return null;
  const { color, shape } = getTargetMark(scene.points.targets[point.index] as number);
  const pixel = point.isDragged
    ? toPixels(view, point.position)
    : createPointLocator(scene, view)(point.index);
  return (
    <g class="picked-mark" transform={`translate(${pixel})`}>
      <circle r={13} />
      <path d={shape} fill={color} transform="scale(7)" />
    </g>
  );
}

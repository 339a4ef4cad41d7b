/** Pointer handlers for hovering, tapping and dragging. Zooming and panning are in camera.ts. */
import { useRef } from "preact/hooks";
import { isHidden } from "../../state/store";
import { addPoint, commitDrag, draggedPoint, isEditing, selectedRow, selectRow } from "./editing";
import { forEachVisiblePoint } from "./pointLayout";
import { hoveredRow } from "./RowTooltip";
import { canPlaceRows, casePosition, findRowIndex, getPointPosition, moveCase, type Scene } from "./scene";
import { type Pair, pixelToPosition, toPixels, type Viewport } from "./viewport";

const TAP_TOLERANCE = 4;
const CASE_RADIUS = 11;

interface PointerPress {
  pointerId: number;
  start: Pair;
  row: number;
  /** The pixel position of the dragged case or point at pointerdown. */
  dragOrigin?: Pair;
  isCase: boolean;
  moved: boolean;
}

const computeDistance = (a: Pair, b: Pair) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function getEventPixel(event: PointerEvent): Pair {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function getHandleKind(event: Event): string | undefined {
  return (event.target as HTMLElement).dataset.handle;
}

export function usePointerHandlers(scene: Scene, view: Viewport) {
  const press = useRef<PointerPress | null>(null);

  function findRowAtPointer(event: PointerEvent): number {
    const [x, y] = getEventPixel(event);
    let [row, nearest] = [0, (event.pointerType === "touch" ? 18 : 10) ** 2];
    forEachVisiblePoint(scene, view, (index, left, top) => {
      const squared = (left - x) ** 2 + (top - y) ** 2;
      // A test file's rows have no number.
      const candidate = scene.points.rows[index];
      if (candidate && squared < nearest) [row, nearest] = [candidate, squared];
    });
    return row;
  }

  function onPointerDown(event: PointerEvent): void {
    // A second finger makes it a pinch.
    if (!event.isPrimary && press.current && !press.current.dragOrigin) press.current = null;
    if (!event.isPrimary || event.button) return;
    const isCase = getHandleKind(event) === "case";
    const row = isCase ? 0 : findRowAtPointer(event) || (getHandleKind(event) ? selectedRow.peek() : 0);
    const isPoint = row && isEditing.peek();
    const position = isCase
      ? casePosition.peek()
      : isPoint && getPointPosition(scene, findRowIndex(scene.points, row));
    const dragOrigin = position ? toPixels(view, position) : undefined;
    press.current = {
      pointerId: event.pointerId,
      start: getEventPixel(event),
      row,
      dragOrigin,
      isCase,
      moved: false,
    };
    hoveredRow.value = 0;
    if (dragOrigin) {
      selectRow(row);
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    }
  }

  function onPointerMove(event: PointerEvent): void {
    if (!event.buttons) hoveredRow.value = getHandleKind(event) === "case" ? 0 : findRowAtPointer(event);
    const activePress = press.current;
    if (activePress?.pointerId !== event.pointerId || !event.buttons) return;
    const [pixel, { start, dragOrigin }] = [getEventPixel(event), activePress];
    activePress.moved ||= computeDistance(pixel, start) > TAP_TOLERANCE;
    if (!dragOrigin || !activePress.moved) return;
    const position = pixelToPosition(view, [
      dragOrigin[0] + pixel[0] - start[0],
      dragOrigin[1] + pixel[1] - start[1],
    ]);
    if (activePress.isCase) moveCase(position);
    else draggedPoint.value = { points: scene.points, row: activePress.row, position };
  }

  function handleTap(row: number, position: Pair): void {
    if (row) selectRow(row);
    // A new point copies its other features from the case, so it requires a valid case.
    else if (isEditing.peek()) casePosition.peek() && addPoint(position);
    else if (selectedRow.peek()) selectRow(0);
    else if (canPlaceRows.peek() && !isHidden("case")) moveCase(position);
  }

  function onPointerEnd(event: PointerEvent): void {
    const activePress = press.current;
    if (activePress?.pointerId !== event.pointerId) return;
    press.current = null;
    commitDrag();
    const tapped = event.type === "pointerup" && !activePress.moved;
    // The case's hit area exceeds its marker. In edit mode, a tap outside the marker selects or adds a point.
    const besideCase =
      activePress.isCase &&
      activePress.dragOrigin &&
      computeDistance(activePress.start, activePress.dragOrigin) > CASE_RADIUS;
    if (tapped && besideCase && isEditing.peek())
      handleTap(findRowAtPointer(event), pixelToPosition(view, activePress.start));
    else if (activePress.dragOrigin) {
      const handle = `[data-handle=${activePress.isCase ? "case" : "point"}]`;
      (event.currentTarget as Element).querySelector<HTMLElement>(handle)?.focus({ preventScroll: true });
    } else if (tapped) handleTap(activePress.row, pixelToPosition(view, activePress.start));
  }

  return {
    isDragging: () => Boolean(press.current?.dragOrigin),
    handlers: {
      onPointerDown,
      onPointerMove,
      onPointerUp: onPointerEnd,
      onPointerCancel: onPointerEnd,
      onPointerLeave() {
        hoveredRow.value = 0;
      },
    },
  };
}

/** The plot's camera: the last fitted data ranges combined with the user's zoom transform. */
import { signal, useSignalEffect } from "@preact/signals";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { trackPending } from "../../rpc/scheduler";
import { getTickMargin } from "./Axes";
import { isEditing } from "./editing";
import { casePosition, dataKey, draggedCasePosition, type Scene, visibleWindow } from "./scene";
import { createViewport, getPlotWindow, isInside, type Pair, pixelToPosition, toPixels } from "./viewport";

export const MARGIN = { top: 6, right: 6, bottom: 22 };
const ZOOM_RANGE: Pair = [1 / 8, 1e5];

interface Camera {
  zoomBy(factor: number): void;
  /** In pixels. */
  panBy(right: number, down: number): void;
  getCenter(): Pair;
  fit(): void;
}

/** Camera commands for buttons and keys. Null while no plot is mounted. */
export const camera = signal<Camera | null>(null);

export function computeRanges({ points, xAxis, yAxis }: Scene, position: Pair | null): [Pair, Pair] {
  // Small datasets need more padding, for their point labels and larger outline.
  const padding = xAxis.positions.length <= 30 ? 0.12 : 0.02;
  return [xAxis, yAxis].map((axis, index) => {
    const value = position?.[index] ?? axis.low;
    const [low, high] = [Math.min(axis.low, value), Math.max(axis.high, value)];
    // Coinciding points are spread by up to half a step.
    const spread = points.max_overlap > 1 ? Math.min(axis.step / 2, (high - low) / 4) : 0;
    const margin = Math.max(padding * (high - low), spread);
    return [low - margin, high + margin];
  }) as [Pair, Pair];
}

/** A wheel or one finger scrolls the page, as anywhere else, until the user has zoomed in. */
function isZoomGesture(event: Event, scale: number): boolean {
  if (event instanceof WheelEvent) return event.ctrlKey || event.deltaY < 0 || scale > 1;
  if (event instanceof MouseEvent) return !event.button;
  return (event as TouchEvent).touches.length > 1 || scale > 1 || isEditing.peek();
}

export function useCamera(
  scene: Scene,
  availableSize: Pair,
  area: RefObject<HTMLElement | null>,
  isDragging: () => boolean,
) {
  const [zoomState, setZoomState] = useState({ transform: zoomIdentity, isIdle: true });
  const [fitCount, setFitCount] = useState(0);
  const [x = 0, y = 0] = scene.space.factors;
  // The map's axes change with the scaling, the weights and the rows.
  const extent = scene.points.kind === "map" ? scene.points.axes.map((axis) => [axis.low, axis.high]) : "";
  const axesKey = `${scene.space.key} ${extent}`;
  // Edits and drags do not refit the ranges, which would move the plot under the pointer.
  const ranges = useMemo(() => computeRanges(scene, casePosition.peek()), [axesKey, fitCount]);

  const height = availableSize[1] - MARGIN.top - MARGIN.bottom;
  const createView = (left: number) =>
    createViewport(ranges, [x, y], [availableSize[0] - left - MARGIN.right, height], zoomState.transform);
  const idleLeft = useRef(0);
  if (zoomState.isIdle) idleLeft.current = Math.max(38, getTickMargin(scene, createView(38)));
  const left = idleLeft.current;
  const view = useMemo(() => createView(left), [ranges, x, y, ...availableSize, left, zoomState.transform]);

  const latest = useRef({ view, isDragging });
  latest.current = { view, isDragging };

  useLayoutEffect(() => {
    const element = area.current as HTMLElement;
    let finish = () => {};
    const zoomBehavior = zoom<HTMLElement, unknown>()
      .scaleExtent(ZOOM_RANGE)
      .filter((event) => !latest.current.isDragging() && isZoomGesture(event, zoomTransform(element).k))
      .on("start", () => void trackPending(() => new Promise<void>((resolve) => (finish = resolve))))
      .on("zoom end", ({ transform, type }: D3ZoomEvent<HTMLElement, unknown>) => {
        setZoomState({ transform, isIdle: type === "end" });
        if (type === "end") finish();
      });
    const target = select(element).call(zoomBehavior).on("dblclick.zoom", null);
    camera.value = {
      zoomBy(factor) {
        // Zoom around the case if it is visible, to keep its neighbors in view.
        const [{ view }, position] = [latest.current, casePosition.peek()];
        const pixel = position && toPixels(view, position);
        zoomBehavior.scaleBy(target, factor, pixel && isInside(view, pixel) ? pixel : undefined);
      },
      panBy(right, down) {
        const { k } = zoomTransform(element);
        zoomBehavior.translateBy(target, right / k, down / k);
      },
      getCenter() {
        const { view } = latest.current;
        return pixelToPosition(view, [view.width / 2, view.height / 2]);
      },
      fit() {
        zoomBehavior.transform(target, zoomIdentity);
        setFitCount((count) => count + 1);
      },
    };
    return () => {
      finish();
      camera.value = null;
    };
  }, []);

  // Refit when the axes or their scale ratio change, except for ratio changes in edit mode.
  const shape = useRef({ axesKey, ratio: x / y });
  useLayoutEffect(() => {
    const change = Math.abs(Math.log(x / y / shape.current.ratio));
    if (shape.current.axesKey !== axesKey || (change > 0.01 && !isEditing.peek())) camera.peek()?.fit();
    shape.current = { axesKey, ratio: x / y };
  }, [axesKey, x, y]);

  // Refit if an undo or a link adds points outside the view, unless the user has zoomed or panned.
  const corners: Pair[] = [
    [scene.xAxis.low, scene.yAxis.low],
    [scene.xAxis.high, scene.yAxis.high],
  ];
  useLayoutEffect(() => {
    const { k, x, y } = zoomState.transform;
    if (k === 1 && !x && !y && !corners.every((pixel) => isInside(view, toPixels(view, pixel))))
      camera.peek()?.fit();
  }, corners.flat());

  // Refit if a typed case lies outside the view.
  const previousPosition = useRef(String(casePosition.peek()));
  useSignalEffect(() => {
    const [position, { view }] = [casePosition.value, latest.current];
    const isNew = String(position) !== previousPosition.current;
    previousPosition.current = String(position);
    if (position && isNew && !draggedCasePosition.peek() && !isInside(view, toPixels(view, position)))
      camera.peek()?.fit();
  });

  useLayoutEffect(() => {
    if (zoomState.isIdle)
      visibleWindow.value = { data: dataKey.peek(), key: scene.space.key, window: getPlotWindow(view) };
  }, [view, zoomState.isIdle]);

  return { view, left, isZoomedIn: zoomState.transform.k > 1 };
}

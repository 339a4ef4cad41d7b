/** Draws the predictions behind the points: class regions, a regression surface, or a fitted line. */
import type { Regions } from "../../generated/types";
import { resetCanvas } from "./canvas";
import { traceContours } from "./contours";
import { createMarkIndexer, getTargetMark, gradient } from "./targets";
import type { Viewport } from "./viewport";

const SURFACE_OPACITY = 0.38;

/** `toPixels` maps grid coordinates to the viewport. */
type Painter = (context: CanvasRenderingContext2D, toPixels: DOMMatrix, view: Viewport, ink: string) => void;

export interface RegionMap {
  regions: Regions;
  paint: Painter;
}

function createClassPainter(labels: Int16Array, width: number): Painter {
  const shapes = traceContours(labels, width);
  return (context, toPixels) => {
    for (const [label, shape] of shapes) {
      const transformed = new Path2D();
      transformed.addPath(shape, toPixels);
      context.fillStyle = context.strokeStyle = getTargetMark(label).color;
      context.globalAlpha = 0.13;
      context.fill(transformed);
      context.globalAlpha = 0.25;
      context.stroke(transformed);
    }
  };
}

function createSurfacePainter(values: Float64Array, width: number): Painter {
  const image = document.createElement("canvas");
  [image.width, image.height] = [width, values.length / width];
  const pixels = new ImageData(image.width, image.height);
  const colors = gradient.value.map((color) => [...(color.match(/\d+/g) ?? []).map(Number), 255]);
  const getIndex = createMarkIndexer();
  for (const [index, value] of values.entries()) pixels.data.set(colors[getIndex(value)] ?? [], 4 * index);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return (context, toPixels) => {
    context.setTransform(context.getTransform().multiply(toPixels));
    context.globalAlpha = SURFACE_OPACITY;
    context.drawImage(image, -0.5, -0.5);
  };
}

function createLinePainter(values: Float64Array): Painter {
  return (context, { a: scale, e: left }, view, ink) => {
    for (const [index, value] of values.entries()) context.lineTo(left + scale * index, view.y(value));
    Object.assign(context, { strokeStyle: ink, lineWidth: 2, lineJoin: "round" }).stroke();
  };
}

/** Does the work that does not depend on the viewport. */
export function createRegionMap(regions: Regions): RegionMap {
  const { labels, width } = regions;
  const values = regions.values as Float64Array;
  if (labels) return { regions, paint: createClassPainter(labels, width) };
  const paint = values.length === width ? createLinePainter(values) : createSurfacePainter(values, width);
  return { regions, paint };
}

export function drawRegions(canvas: HTMLCanvasElement, view: Viewport, ink: string, map?: RegionMap): void {
  const context = resetCanvas(canvas, view);
  if (!map) return;
  const { window, width, labels, values } = map.regions;
  const height = ((labels ?? values)?.length ?? 0) / width;
  const [left, top] = [view.x(window.left), view.y(window.top)];
  const scaleX = (view.x(window.right) - left) / (width - 1);
  const scaleY = (view.y(window.bottom) - top) / Math.max(height - 1, 1);
  map.paint(context, new DOMMatrix([scaleX, 0, 0, scaleY, left, top]), view, ink);
}

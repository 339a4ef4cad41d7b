/** Draws the points on a canvas. Test rows are hollow. */
import { signal } from "@preact/signals";
import { forEachVisiblePoint, getMarkRadius } from "./pointLayout";
import type { Scene } from "./scene";
import { createMarkIndexer, getIndexedMark } from "./targets";
import type { Viewport } from "./viewport";

/**
 * Above this many visible points, sprites are written to pixel data, because paths are too slow for zooming.
 */
const MAX_PATH_POINTS = 3000;
const SPRITE_RADIUS = 1.7;
const HOLLOW_SPRITE_RADIUS = 2.6;

/** The maximum number of canvas pixels per CSS pixel. */
export const MAX_PIXEL_RATIO = 2;
/** True during image export, which always uses MAX_PIXEL_RATIO. */
export const isExporting = signal(false);

function getPixelRatio(): number {
  return isExporting.peek() ? MAX_PIXEL_RATIO : Math.min(Math.max(devicePixelRatio, 1), MAX_PIXEL_RATIO);
}

export function getThemeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function resetCanvas(canvas: HTMLCanvasElement, view: Viewport): CanvasRenderingContext2D {
  canvas.width = Math.round(view.width * getPixelRatio());
  canvas.height = Math.round(view.height * getPixelRatio());
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(getPixelRatio(), getPixelRatio());
  return context;
}

export function drawPoints(canvas: HTMLCanvasElement, view: Viewport, scene: Scene, surface: string): void {
  const context = resetCanvas(canvas, view);
  let count = 0;
  forEachVisiblePoint(scene, view, () => count++);
  if (count > MAX_PATH_POINTS) {
    drawSprites(context, view, scene);
    return;
  }
  const [radius, ratio, getMarkIndex] = [getMarkRadius(count, view), getPixelRatio(), createMarkIndexer()];
  const marks: { color: string; path: Path2D }[] = [];
  context.globalAlpha = count > 200 ? 0.85 : 1;
  forEachVisiblePoint(scene, view, (index, left, top) => {
    const markIndex = getMarkIndex(scene.points.targets[index] as number);
    marks[markIndex] ??= createMarkPath(markIndex);
    const [{ color, path }, isHollow] = [marks[markIndex], scene.points.is_tested[index]];
    context.setTransform(radius * ratio, 0, 0, radius * ratio, left * ratio, top * ratio);
    context.strokeStyle = isHollow ? color : surface;
    context.fillStyle = isHollow ? surface : color;
    // The fill covers the inner half of the stroke. Crowded points have thin rims, which would hide others.
    context.lineWidth =
      (isHollow ? 2.4 : (scene.points.overlap_sizes[index] as number) > 20 ? 0.01 : 1.2) / radius;
    if (isHollow) context.scale(0.85, 0.85);
    context.stroke(path);
    context.fill(path);
  });
}

function createMarkPath(markIndex: number): { color: string; path: Path2D } {
  const { color, shape } = getIndexedMark(markIndex);
  return { color, path: new Path2D(shape) };
}

/** A mark as a packed RGBA color and its pixel offsets in an image `stride` pixels wide. */
function createSprite(markIndex: number, isHollow: boolean, stride: number) {
  const radius = (isHollow ? HOLLOW_SPRITE_RADIUS : SPRITE_RADIUS) * getPixelRatio();
  const extent = Math.ceil(1.5 * radius);
  const side = 2 * extent + 1;
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!context) return { color: 0, offsets: [] };
  const { color, path } = createMarkPath(markIndex);
  context.fillStyle = context.strokeStyle = color;
  // The pixel to the right of the mark gives its packed color.
  context.fillRect(side, 0, 1, 1);
  context.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  context.lineWidth = 1.1 / HOLLOW_SPRITE_RADIUS;
  context[isHollow ? "stroke" : "fill"](path);
  const { data } = context.getImageData(0, 0, side, side);
  const offsets = [...Array(side * side).keys()]
    .filter((index) => (data[4 * index + 3] as number) > 127)
    .map((index) => (Math.floor(index / side) - extent) * stride + (index % side) - extent);
  return { color: new Uint32Array(context.getImageData(side, 0, 1, 1).data.buffer)[0] as number, offsets };
}

function drawSprites(context: CanvasRenderingContext2D, view: Viewport, scene: Scene): void {
  // The margin prevents markers that cross an edge from wrapping to the adjacent pixel row.
  const [ratio, margin, getMarkIndex] = [getPixelRatio(), 26, createMarkIndexer()];
  const image = context.createImageData(
    context.canvas.width + 2 * margin,
    context.canvas.height + 2 * margin,
  );
  const [pixels, stride] = [new Uint32Array(image.data.buffer), image.width];
  const sprites: ReturnType<typeof createSprite>[] = [];
  forEachVisiblePoint(scene, view, (index, left, top) => {
    const markIndex = getMarkIndex(scene.points.targets[index] as number);
    const isHollow = scene.points.is_tested[index] as number;
    const key = 2 * markIndex + isHollow;
    sprites[key] ??= createSprite(markIndex, Boolean(isHollow), stride);
    const { color, offsets } = sprites[key];
    const center = Math.floor(top * ratio + margin) * stride + Math.floor(left * ratio + margin);
    for (const offset of offsets) pixels[center + offset] = color;
  });
  context.putImageData(image, -margin, -margin);
}

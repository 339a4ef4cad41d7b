/** Converts between data units and pixels, with equal axis scales in the space where distance is measured. */
import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ZoomTransform } from "d3-zoom";
import type { PlotWindow } from "../../generated/types";

/** An [x, y] pair, or a [low, high] range. */
export type Pair = [number, number];

export interface Viewport {
  width: number;
  height: number;
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
}

const PADDING = 12;
const COARSE_CELL = 24;
/** Regions extend this many pixels beyond the viewport, to hide their rounded corners. */
const OVERSCAN = 12;

/**
 * Fits `ranges` ([low, high] per axis) into `size` pixels. An axis with a factor of 0 fills its available
 * size.
 */
export function createViewport(
  ranges: [Pair, Pair],
  factors: Pair,
  size: Pair,
  zoom: ZoomTransform,
): Viewport {
  const axes = ([0, 1] as const).map((axis) => {
    const [low, high] = ranges[axis];
    return {
      middle: low / 2 + high / 2,
      span: high - low,
      availableSize: size[axis] - 2 * PADDING,
      factor: factors[axis],
    };
  });
  const minScale = Math.min(
    ...axes.map(({ span, availableSize, factor }) => availableSize / (span * factor)),
  );
  const pixelsPerDistance = Number.isFinite(minScale) ? minScale : Math.min(...size) / 4;
  const [xValue, yValue] = axes.map(({ middle, span, availableSize, factor }, axis) => {
    const pixelsPerUnit = factor
      ? factor * pixelsPerDistance
      : availableSize / (span || Math.abs(middle) || 1);
    const half = (size[axis] as number) / 2 / pixelsPerUnit;
    return [middle - half, middle + half];
  }) as [Pair, Pair];
  const [width, height] = size;
  return {
    width,
    height,
    x: zoom.rescaleX(scaleLinear(xValue, [0, width])),
    y: zoom.rescaleY(scaleLinear(yValue, [height, 0])),
  };
}

export function toPixels({ x, y }: Viewport, [xValue, yValue]: Pair): Pair {
  return [x(xValue), y(yValue)];
}

export function isInside({ width, height }: Viewport, [left, top]: Pair): boolean {
  return left >= 0 && left <= width && top >= 0 && top <= height;
}

/** The data position at a pixel, clamped to the viewport and rounded to pixel precision. */
export function pixelToPosition({ x, y, width, height }: Viewport, [left, top]: Pair): Pair {
  const invertPixel = (scale: Viewport["x"], pixel: number, end: number) => {
    const value = scale.invert(Math.min(Math.max(pixel, 0), end));
    const step = 10 ** Math.floor(Math.log10(2 * Math.abs(scale.invert(1) - scale.invert(0))));
    return step ? Number((Math.round(value / step) * step).toPrecision(15)) : value;
  };
  return [invertPixel(x, left, width), invertPixel(y, top, height)];
}

/** Moves `position` by `steps` along x and y. A step is a round value of about 1% of the visible range. */
export function offsetPosition(view: Viewport, position: Pair, steps: Pair): Pair {
  return [view.x, view.y].map((scale, axis) => {
    const [first = 0, second = 0] = scale.ticks(100);
    const moved =
      (position[axis] as number) + (steps[axis] as number) * Number((second - first).toPrecision(1));
    // Remove floating-point rounding error, which would appear in the case form.
    return Math.abs(moved) < (second - first) * 1e-9 ? 0 : Number(moved.toPrecision(14));
  }) as Pair;
}

export function getPlotWindow({ x, y, width, height }: Viewport): PlotWindow {
  const cell = Math.max(COARSE_CELL, Math.sqrt(width * height) / 28);
  return {
    left: x.invert(-OVERSCAN),
    right: x.invert(width + OVERSCAN),
    top: y.invert(-OVERSCAN),
    bottom: y.invert(height + OVERSCAN),
    grid_columns: Math.ceil(width / cell),
    grid_rows: Math.ceil(height / cell),
  };
}

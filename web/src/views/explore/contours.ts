/** Converts a grid of class indices into one smoothed path per class. */

// Clockwise direction vectors along a cell's top, right, bottom and left sides.
const DELTA_X = [1, 0, -1, 0] as const;
const DELTA_Y = [0, 1, 0, -1] as const;
const SMOOTHING_PASSES = 60;
/** The farthest that smoothing may move a vertex, in grid cells. */
const MAX_DISPLACEMENT = 0.55;

type Side = 0 | 1 | 2 | 3;
const rotateSide = (side: Side, quarters: number) => ((side + quarters) % 4) as Side;

/** Smooths one coordinate of a closed loop. MAX_DISPLACEMENT preserves corners and small regions. */
function smoothLoop(loop: number[]): number[] {
  const values = [...loop];
  for (let pass = Math.min(SMOOTHING_PASSES, loop.length >> 2); pass > 0; pass--) {
    const first = values[0] as number;
    let previous = values.at(-1) as number;
    for (let index = 0; index < loop.length; index++) {
      const [value, original] = [values[index] as number, loop[index] as number];
      const smoothed = value / 2 + (previous + (values[index + 1] ?? first)) / 4;
      values[index] = Math.min(Math.max(smoothed, original - MAX_DISPLACEMENT), original + MAX_DISPLACEMENT);
      previous = value;
    }
  }
  return values;
}

/** Returns a path per class in grid coordinates. Holes have the opposite winding. */
export function traceContours(labels: Int16Array, width: number): Map<number, Path2D> {
  const height = labels.length / width;
  const getLabel = (x: number, y: number) =>
    x < 0 || y < 0 || x >= width || y >= height ? -1 : (labels[y * width + x] as number);
  const visited = new Uint8Array(4 * labels.length);
  const shapes = new Map<number, Path2D>();

  function traceLoop(x: number, y: number, side: Side, label: number): void {
    const [xs, ys]: [number[], number[]] = [[], []];
    while (!visited[4 * (y * width + x) + side]) {
      visited[4 * (y * width + x) + side] = 1;
      const outward = rotateSide(side, 3);
      xs.push(x + DELTA_X[outward] / 2);
      ys.push(y + DELTA_Y[outward] / 2);
      const [aheadX, aheadY] = [x + DELTA_X[side], y + DELTA_Y[side]];
      if (getLabel(aheadX, aheadY) !== label) side = rotateSide(side, 1);
      else if (getLabel(aheadX + DELTA_X[outward], aheadY + DELTA_Y[outward]) !== label)
        [x, y] = [aheadX, aheadY];
      else [x, y, side] = [aheadX + DELTA_X[outward], aheadY + DELTA_Y[outward], outward];
    }
    const shape = shapes.get(label) ?? new Path2D();
    shapes.set(label, shape);
    const smoothYs = smoothLoop(ys);
    for (const [index, left] of smoothLoop(xs).entries())
      shape[index ? "lineTo" : "moveTo"](left, smoothYs[index] as number);
    shape.closePath();
  }

  // Every loop runs along the top of some cell.
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const label = getLabel(x, y);
      if (getLabel(x, y - 1) !== label && !visited[4 * (y * width + x)]) traceLoop(x, y, 0, label);
    }
  }
  return shapes;
}

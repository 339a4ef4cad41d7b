/** Where each point is drawn. Points that coincide are spread around their position, in a spiral. */
import type { Scene } from "./scene";
import type { Pair, Viewport } from "./viewport";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A spiral's radius is at most this share of the gap between an axis's values. */
const MAX_GAP_SHARE = 0.42;
const MAX_SPIRAL_RADIUS = 60;
/** A prime stride that interleaves the drawing order, so that the file's last class does not cover the others. */
const STRIDE = 15485863;

export function getMarkRadius(count: number, view: Viewport): number {
  const availableSize = Math.sqrt(view.width * view.height);
  return Math.max(
    2,
    Math.min(availableSize / 75, 9, availableSize / (45 * count ** 0.2)),
    count <= 30 ? 5 : 0,
  );
}

/** Returns a function from a point's index to its pixel. */
export function createPointLocator({ points, xAxis, yAxis }: Scene, view: Viewport): (index: number) => Pair {
  const { x, y, width, height } = view;
  const [x0, y0] = [x.invert(0), y.invert(0)];
  const [scaleX, scaleY] = [width / (x.invert(width) - x0), height / (y.invert(height) - y0)];
  const radius = getMarkRadius(points.targets.length, view);
  const [maxX = 0, maxY = 0] = [xAxis.step * scaleX, -yAxis.step * scaleY].map((gap) =>
    Math.max(1.5 * radius, Math.min(MAX_GAP_SHARE * gap || Infinity, MAX_SPIRAL_RADIUS)),
  );
  // One density for all spirals keeps their areas in proportion to their counts.
  const spacing = Math.min(1.15 * radius, Math.sqrt((maxX * maxY) / points.max_overlap));
  return (index) => {
    const left = ((xAxis.positions[index] as number) - x0) * scaleX;
    const top = ((yAxis.positions[index] as number) - y0) * scaleY;
    const size = points.overlap_sizes[index] as number;
    if (size === 1) return [left, top];
    const rank = points.overlap_ranks[index] as number;
    // A spiral that is too large for one axis extends along the other.
    const area = Math.max(size * spacing ** 2, (1.3 * radius) ** 2);
    const radiusX = Math.min(maxX, Math.max(Math.sqrt(area), area / maxY));
    const [distance, angle] = [Math.sqrt((rank + 0.5) / size), rank * GOLDEN_ANGLE];
    return [left + radiusX * distance * Math.cos(angle), top + (area / radiusX) * distance * Math.sin(angle)];
  };
}

/** Calls `visit` with the index and pixel of each point in view, in drawing order: rare classes last. */
export function forEachVisiblePoint(
  scene: Scene,
  view: Viewport,
  visit: (index: number, left: number, top: number) => void,
): void {
  const [count, locatePoint] = [scene.points.targets.length, createPointLocator(scene, view)];
  const stride = STRIDE % count;
  const { is_rare } = scene.points;
  for (const layer of is_rare.includes(1) ? [0, 1] : [0]) {
    for (let visited = 0, index = 0; visited < count; visited++, index = (index + stride) % count) {
      if (is_rare[index] !== layer) continue;
      const [left, top] = locatePoint(index);
      if (left > -8 && left < view.width + 8 && top > -8 && top < view.height + 8) visit(index, left, top);
    }
  }
}

/** The case marker, neighbor lines and neighborhood outline. Only this layer is redrawn during a drag. */
import { getClassColor } from "../../charts/marks";
import { predictionQuery } from "../../state/results";
import { createPointLocator, getMarkRadius } from "./pointLayout";
import { casePosition, findRowIndex, type Scene } from "./scene";
import { getTargetMark } from "./targets";
import { type Pair, toPixels, type Viewport } from "./viewport";

const OUTLINE_VERTEX_COUNT = 120;
/** A distance in pixels far outside the viewport. */
const OFFSCREEN_PIXELS = 1e5;

function buildOutlinePath({ space }: Scene, view: Viewport, position: Pair, radius: number): string {
  const [left, top] = toPixels(view, position);
  const [radiusX = 0, radiusY = 0] = [view.x, view.y].map((scale, axis) => {
    const [factor, coordinate] = [space.factors[axis] as number, position[axis] as number];
    return factor ? Math.abs(scale(coordinate + radius / factor) - scale(coordinate)) : OFFSCREEN_PIXELS;
  });
  // If one axis has a factor of 0, the outline is a band for every metric.
  const power = space.factors.includes(0) ? null : space.outline?.power;
  if (!power) return `M${left - radiusX} ${top - radiusY}h${2 * radiusX}v${2 * radiusY}h${-2 * radiusX}Z`;
  const vertices = Array.from({ length: OUTLINE_VERTEX_COUNT }, (_, vertex) => {
    const angle = (2 * Math.PI * vertex) / OUTLINE_VERTEX_COUNT;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const longer = Math.max(Math.abs(cos), Math.abs(sin));
    const length =
      longer * (Math.abs(cos / longer) ** power + Math.abs(sin / longer) ** power) ** (1 / power);
    return `${(left + (radiusX * cos) / length).toFixed(1)} ${(top + (radiusY * sin) / length).toFixed(1)}`;
  });
  return `M${vertices.join("L")}Z`;
}

export function Neighborhood({ scene, view }: { scene: Scene; view: Viewport }) {
  const [position, result] = [casePosition.value, predictionQuery.result.value];
  if (!position || !result?.neighbors.length) return null;
  const [left, top] = toPixels(view, position);
  const locatePoint = createPointLocator(scene, view);
  const neighbors = result.neighbors.flatMap(({ row }) => {
    const index = findRowIndex(scene.points, row);
    if (index < 0) return [];
    return [{ ...getTargetMark(scene.points.targets[index] as number), pixel: locatePoint(index) }];
  });
  const crowded = neighbors.length > 30;
  const radius = Math.max(getMarkRadius(scene.points.rows.length, view), crowded ? 2.5 : 4.5);
  return (
    <g>
      {scene.space.outline && (
        <path
          class="outline"
          data-testid="outline"
          d={buildOutlinePath(scene, view, position, result.radius)}
        />
      )}
      <g data-testid="neighbour-lines" stroke-width={crowded ? 0.75 : 1.75} opacity={crowded ? 0.35 : 0.9}>
        {neighbors.map(({ color, pixel }, rank) => (
          <line key={rank} x1={left} y1={top} x2={pixel[0]} y2={pixel[1]} stroke={color} />
        ))}
      </g>
      <g class="voters" stroke-width={(crowded ? 0.6 : 1.4) / radius}>
        {neighbors.map(({ color, shape, pixel }, rank) => (
          <path key={rank} d={shape} fill={color} transform={`translate(${pixel}) scale(${radius})`} />
        ))}
      </g>
    </g>
  );
}

/** The case marker: a question mark inside a ring divided by vote share, or in the predicted value's color. */
export function CaseMark({ scene, view }: { scene: Scene; view: Viewport }) {
  const position = casePosition.value;
  if (!position) return null;
  // Among many points it is smaller, so as not to cover its own neighbors.
  const size = (scene.points.rows.length > 60 ? 0.8 : 1) * Math.min(Math.max(view.width / 650, 0.9), 1.3);
  const value = predictionQuery.result.value?.value;
  let cumulativeShare = 0;
  return (
    <g class="case-mark" transform={`translate(${toPixels(view, position)}) scale(${size})`}>
      <circle class="disc" r={13.5} />
      <g data-testid="vote-ring" transform="rotate(-90)" fill="none" stroke-width={4}>
        {typeof value === "number" && <circle r={10.5} stroke={getTargetMark(value).color} />}
        {predictionQuery.result.value?.class_votes.map(({ label, share }) => {
          cumulativeShare += share;
          return (
            <circle
              key={label}
              r={10.5}
              pathLength={1}
              stroke={getClassColor(label)}
              stroke-dasharray={`${share} 1`}
              stroke-dashoffset={share - cumulativeShare}
            />
          );
        })}
      </g>
      <text y={4.6}>?</text>
    </g>
  );
}

/** Point labels for small datasets, each placed at the nearest unoccupied position. */
import { getRowName } from "../../i18n/messages";
import { createPointLocator, getMarkRadius } from "./pointLayout";
import { casePosition, type Scene } from "./scene";
import { isInside, type Pair, toPixels, type Viewport } from "./viewport";

type Box = { left: number; top: number; width: number; height: number };

const MAX_LABEL_LENGTH = 30;
const CASE_RADIUS = 13;
/** Vertical offsets of a label from its point, in lines. */
const NEAR_OFFSETS = [0, 0.4, -0.4, 0.8, -0.8];
const FAR_OFFSETS = [1.2, -1.2, 2, -2, 3, -3];
const measureContext = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function intersects(a: Box, b: Box): boolean {
  const overlapsX = a.left < b.left + b.width && b.left < a.left + a.width;
  return overlapsX && a.top < b.top + b.height && b.top < a.top + a.height;
}

function getBoundingBox([left, top]: Pair, radius: number): Box {
  return { left: left - radius, top: top - radius, width: 2 * radius, height: 2 * radius };
}

/** The name on one line and, if it has a space past its middle, on two. */
function getLineLayouts(name: string): string[][] {
  const characters = [...name];
  const text =
    characters.length > MAX_LABEL_LENGTH ? `${characters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…` : name;
  const space = text.indexOf(" ", text.length / 2);
  return space < 0 ? [[text]] : [[text], [text.slice(0, space), text.slice(space + 1)]];
}

/** Candidate boxes, best first. Labels prefer the outward side, because neighbor lines mostly run inward. */
function getLabelCandidates(
  name: string,
  [left, top]: Pair,
  view: Viewport,
  gap: number,
  lineHeight: number,
) {
  const [outwardX, outwardY] = [left < view.width / 2 ? -1 : 1, top < view.height / 2 ? -1 : 1];
  const getCandidates = (side: number, shifts: number[]) =>
    getLineLayouts(name).flatMap((lines) => {
      const width = Math.max(...lines.map((line) => measureContext.measureText(line).width));
      const height = lines.length * lineHeight;
      return shifts.map((shift) => ({
        lines,
        side,
        width,
        height,
        left: side > 0 ? left + gap : left - gap - width,
        top: top + outwardY * shift * lineHeight - height / 2,
      }));
    });
  return [
    ...getCandidates(outwardX, NEAR_OFFSETS),
    ...getCandidates(-outwardX, [...NEAR_OFFSETS, ...FAR_OFFSETS]),
    ...getCandidates(outwardX, FAR_OFFSETS),
  ];
}

export function PointLabels({ scene, view }: { scene: Scene; view: Viewport }) {
  const { names, rows } = scene.points;
  const radius = getMarkRadius(rows.length, view);
  const size = Math.round(Math.min(Math.max(view.width / 50, 11), 16));
  const [gap, lineHeight] = [radius + 9, size + 1];
  measureContext.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  const locatePoint = createPointLocator(scene, view);
  const points = names
    .map((name, index) => ({
      name,
      row: rows[index] as number,
      pixel: locatePoint(index),
    }))
    .filter(({ pixel }) => isInside(view, pixel))
    // Place labels from the center outward, so that displaced labels keep their vertical order.
    .sort((a, b) => Math.abs(a.pixel[1] - view.height / 2) - Math.abs(b.pixel[1] - view.height / 2));
  const occupied = points.map(({ pixel }) => getBoundingBox(pixel, radius));
  // Do not subscribe to the case position, so that labels stay fixed during a drag.
  const position = casePosition.peek();
  if (position) occupied.push(getBoundingBox(toPixels(view, position), CASE_RADIUS));

  const isFree = (box: Box) =>
    isInside(view, [box.left - 2, box.top]) &&
    isInside(view, [box.left + box.width + 2, box.top + box.height]) &&
    !occupied.some((other) => intersects(box, other));

  return (
    <g class="point-names" font-size={size}>
      {points.map((point) => {
        const placement =
          point.name &&
          getLabelCandidates(getRowName(point), point.pixel, view, gap, lineHeight).find(isFree);
        if (!placement) return null;
        occupied.push(placement);
        const [[left, top], { side }, middle] = [
          point.pixel,
          placement,
          placement.top + placement.height / 2,
        ];
        const end = left + side * gap;
        return (
          <g key={point.row}>
            {Math.abs(middle - top) > placement.height / 2 && (
              <line x1={left + side * radius} y1={top} x2={end - 2 * side} y2={middle} />
            )}
            <text text-anchor={side > 0 ? "start" : "end"}>
              {placement.lines.map((line, lineIndex) => (
                <tspan key={lineIndex} x={end} y={placement.top + (lineIndex + 0.82) * lineHeight}>
                  {line}
                </tspan>
              ))}
            </text>
          </g>
        );
      })}
    </g>
  );
}

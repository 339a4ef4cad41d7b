/** Axis ticks and grid lines, in the columns' original units. */
import type { Axis } from "../../generated/types";
import { translateName } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { formatDays, numberToPosition, positionToNumber, snapPosition } from "./axisValues";
import type { Scene } from "./scene";
import type { Viewport } from "./viewport";

const DIGIT_WIDTH = 7;
const MAX_LEVEL_LENGTH = 12;

function formatLevel(level: string): string {
  const characters = [...translateName(level)];
  const isLong = characters.length > MAX_LEVEL_LENGTH;
  return isLong ? `${characters.slice(0, MAX_LEVEL_LENGTH - 1).join("")}…` : characters.join("");
}

/** Ticks at about even spacing, each at a value that its column can have. */
function computeTicks(axis: Axis, scale: Viewport["x"], count: number): { pixel: number; text: string }[] {
  const positions = scale.ticks(Math.max(2, count));
  if (axis.levels.length) {
    return positions
      .filter((position) => position in axis.levels)
      .map((position) => ({ pixel: scale(position), text: formatLevel(axis.levels[position] as string) }));
  }
  const inRange = positions.filter((position) => snapPosition(axis, position) === position);
  const values = [...new Set(inRange.map((position) => positionToNumber(axis, position, 2)))];
  // Enough digits to distinguish adjacent ticks.
  const gap = Math.min(...values.slice(1).map((value, index) => Math.abs(value - (values[index] as number))));
  const largest = Math.max(...values.map(Math.abs));
  const digits = Math.min(15, Math.max(2, 2 + Math.floor(Math.log10(largest / gap))));
  return values.map((value) => ({
    pixel: scale(numberToPosition(axis, value)),
    text: axis.is_date ? formatDays(axis, value) : formatNumber(value, digits).replace(/^-/, "−"),
  }));
}

/** Chinese characters are about twice as wide as digits. */
function estimateWidth(text: string): number {
  return DIGIT_WIDTH * text.replace(/[\u2e80-\uffff]/g, "00").length;
}

function getMaxLabelWidth(ticks: { text: string }[]): number {
  return Math.max(0, ...ticks.map((tick) => estimateWidth(tick.text)));
}

/** The left margin in pixels that the y-axis labels need. */
export function getTickMargin({ yAxis }: Scene, view: Viewport): number {
  return getMaxLabelWidth(computeTicks(yAxis, view.y, view.height / 60)) + 10;
}

export function Axes({ scene: { xAxis, yAxis }, view }: { scene: Scene; view: Viewport }) {
  const { x, y, width, height } = view;
  const xTicks = computeTicks(
    xAxis,
    x,
    width / Math.max(80, 2 * getMaxLabelWidth(computeTicks(xAxis, x, 5))),
  );
  return (
    <g class="axes">
      <g data-testid="ticks-across" text-anchor="middle">
        {xTicks.map(({ pixel, text }) => (
          <g key={pixel} transform={`translate(${pixel} 0)`}>
            <line y2={height} />
            {pixel + estimateWidth(text) / 2 < width + 8 && <text y={height + 16}>{text}</text>}
          </g>
        ))}
      </g>
      <g data-testid="ticks-up" text-anchor="end">
        {computeTicks(yAxis, y, height / 60).map(({ pixel, text }) => (
          <g key={pixel} transform={`translate(0 ${pixel})`}>
            <line x2={width} />
            <text x={-6} y={4}>
              {text}
            </text>
          </g>
        ))}
      </g>
      <rect width={width} height={height} />
    </g>
  );
}

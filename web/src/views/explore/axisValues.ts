/** Converts between positions on an axis and its column's values, which differ if it is ranked, ordinal or a date. */
import { scaleLinear } from "d3-scale";
import type { Axis } from "../../generated/types";
import { translateName } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";

const RANKED_VALUE_DIGITS = 4;
const MILLISECONDS_PER_DAY = 86_400_000;

/** ISO 8601 text, with the time only if the column's values are less than a day apart. */
export function formatDays({ step }: Axis, days: number): string {
  const hasTime = step > 0 && step < 1;
  const text = new Date((hasTime ? days : Math.round(days)) * MILLISECONDS_PER_DAY).toJSON();
  return text?.slice(0, hasTime ? 16 : 10).replace("T", " ") ?? String(days);
}

export function positionToNumber({ knots }: Axis, position: number, digits = RANKED_VALUE_DIGITS): number {
  if (!knots) return position;
  const value = scaleLinear(knots.positions, knots.values)(position);
  // The digits are counted from the spread nearby, so that values with a large offset stay distinct.
  const [below = value, above = value] = [-0.05, 0.05].map((shift) =>
    scaleLinear(knots.positions, knots.values).clamp(true)(
      position + shift * ((knots.positions.at(-1) as number) - (knots.positions[0] as number)),
    ),
  );
  const offsetDigits = Math.max(0, Math.floor(Math.log10(Math.abs(value) / (above - below))) || 0);
  return Number(value.toPrecision(Math.min(digits + offsetDigits, 15)));
}

export function numberToPosition({ knots }: Axis, value: number): number {
  return knots ? scaleLinear(knots.values, knots.positions).clamp(true)(value) : value;
}

/** The nearest position that a value can have. */
export function snapPosition({ knots, levels }: Axis, position: number): number {
  if (knots)
    return Math.min(Math.max(position, knots.positions[0] as number), knots.positions.at(-1) as number);
  return levels.length ? Math.min(Math.max(Math.round(position), 0), levels.length - 1) : position;
}

/** The text that a user would type for `position`. */
export function positionToText(axis: Axis, position: number): string {
  const snapped = snapPosition(axis, position);
  const value = positionToNumber(axis, snapped);
  return axis.is_date ? formatDays(axis, value) : (axis.levels[snapped] ?? String(value));
}

export function formatPosition(axis: Axis, position: number): string {
  const text = positionToText(axis, position);
  return axis.levels.length || axis.is_date ? translateName(text) : formatNumber(Number(text));
}

/** Formatting of the numbers in formulas. */
import type { Explanation, ScaledValue } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { formatDistance, formatNumber, formatPercent } from "../../i18n/numbers";

/** Enough significant digits to show a data value as it was entered. */
export const DATA_DIGITS = 10;
const MAX_DIGITS = 14;

export function formatSigned(value: number | null, digits = 4): string {
  return value === null ? t("explain.unwritable") : formatNumber(value || 0, digits).replace(/^-/, "−");
}

export function formatSubtraction(a: number, b: number, digits: number, digitsOfB = digits): string {
  return `${formatSigned(a, digits)} − ${b < 0 ? `(${formatSigned(b, digitsOfB)})` : formatSigned(b, digitsOfB)}`;
}

/** `a − b`, with enough digits in both for their difference to have `digits` significant digits. */
export function formatCloseSubtraction(a: number, b: number, digits: number): string {
  const getExponent = (value: number) => Math.floor(Math.log10(Math.abs(value)));
  const [digitsOfA = digits, digitsOfB] = [a, b].map((value) =>
    a === b ? digits : Math.min(digits + Math.max(getExponent(value) - getExponent(a - b), 0), MAX_DIGITS),
  );
  return formatSubtraction(a, b, digitsOfA, digitsOfB);
}

/** A distance with at least four significant digits, for use in further arithmetic. */
export function formatPreciseDistance(distance: number): string {
  return distance > 0 && distance < 0.1 ? formatNumber(distance) : formatDistance(distance);
}

/** What became of a missing cell, or false if it has a value. */
export function describeMissingCell({ missing, number }: ScaledValue): string | false {
  return missing && t(number === null ? "explain.blank_category" : "explain.filled");
}

/** The cell as it is in the data: a number, or the name of a category or ordinal value. */
export function formatScaledCell(cell: ScaledValue): string {
  if (cell.category !== null) return translateName(cell.category);
  if (cell.number !== null) return formatSigned(cell.number, DATA_DIGITS);
  return t(cell.missing ? "settings.blank" : "explain.unseen_value");
}

/** Formats `share` as a percentage, never rounding a value below 1 up to 100%. */
export function formatShare(share: number): string {
  return share < 1 && formatPercent(share) === "100%" ? ">99.9%" : formatPercent(share);
}

/** Chinese puts no space after a full stop. */
export function joinSentences(...texts: (string | false)[]): string {
  return texts.filter(Boolean).join(" ").replaceAll("。 ", "。");
}

/** Whether differences are computed on unscaled values. */
export function usesOriginalUnits({ scale, metric }: Explanation): boolean {
  return scale === "none" && metric !== "cosine";
}

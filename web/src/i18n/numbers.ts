/** Number formatting. All three languages use the same digits and separators. */

const formats = new Map<number, Intl.NumberFormat>();

/** Rounds to `digits` significant digits, but keeps every digit of the integer part. */
export function formatNumber(value: number, digits = 4): string {
  const magnitude = Math.abs(value);
  if (magnitude !== 0 && (magnitude < 1e-5 || magnitude >= 1e15))
    return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
  const significant = Math.max(digits, Math.floor(Math.log10(magnitude || 1)) + 1);
  let format = formats.get(significant);
  if (!format) {
    format = new Intl.NumberFormat("en", { maximumSignificantDigits: significant });
    formats.set(significant, format);
  }
  return magnitude < 1e4 ? format.format(value).replace(",", "") : format.format(value);
}

/** Uses two decimals, or more for small distances, so that table columns align. */
export function formatDistance(value: number): string {
  if (value >= 1e4 || (value > 0 && value < 1e-3)) return formatNumber(value);
  return value.toFixed(value >= 10 ? 2 : value >= 1 ? 3 : 4);
}

export function formatPercent(fraction: number): string {
  const isTiny = fraction > 0 && fraction < 0.001;
  // Halves round up. `toFixed` first removes the binary representation error, which would decide them.
  const perMille = Math.round(Number((1000 * fraction).toFixed(9)));
  return `${isTiny ? formatNumber(100 * fraction, 1) : perMille / 10}%`;
}

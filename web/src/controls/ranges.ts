import type { ColumnSummary } from "../generated/types";
import { t } from "../i18n/messages";
import { formatNumber } from "../i18n/numbers";

/** The range of a column of numbers or dates, and otherwise null. */
export function formatColumnRange({ kind, low, high, date_range }: ColumnSummary): string | null {
  if (kind !== "number" || low === null || high === null) return null;
  const [first, last] = date_range.length ? date_range : [low, high].map((value) => formatNumber(value));
  return t("settings.range", { low: first, high: last });
}

/** A column's histogram, with one row per class if it is split. The bin counts are its text alternative. */
import { getClassColor } from "../../charts/marks";
import type { ColumnSummary } from "../../generated/types";
import { getClassName, t, translateName } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";

// So that a single outlier among a million rows still shows.
const MIN_BAR_HEIGHT = 0.08;
const MAX_LABELED_BARS = 5;
const ROW_GAP = 0.15;

function formatBinLabel(
  { kind, bars, histogram, low, high, date_range }: ColumnSummary,
  index: number,
): string {
  if (kind !== "number" || low === null || high === null) return translateName(bars[index] ?? "");
  if (date_range.length) return `${index + 1}/${histogram.length}`;
  const formatEdge = (edgeIndex: number) =>
    formatNumber(low * (1 - edgeIndex / histogram.length) + high * (edgeIndex / histogram.length), 3);
  return t("sheet.bin", { low: formatEdge(index), high: formatEdge(index + 1) });
}

function Caption({ column }: { column: ColumnSummary }) {
  const { kind, low, high, mean, distinct, date_range } = column;
  const names = column.bars.map(translateName);
  const isLabeled = kind !== "number" && distinct <= MAX_LABELED_BARS;
  let texts = isLabeled ? names : [t("sheet.values", { count: distinct, values: names })];
  if (date_range.length) texts = date_range.map((date) => date.slice(0, 10));
  else if (kind === "ordinal" && !isLabeled) texts = [names[0] ?? "", names.at(-1) ?? ""];
  else if (kind === "number" && low !== null && high !== null && mean !== null)
    texts = [formatNumber(low, 3), t("sheet.mean", { mean: formatNumber(mean, 3) }), formatNumber(high, 3)];
  return (
    <figcaption class={isLabeled ? "bar-labels" : undefined}>
      {texts.map((text, index) => (
        <span key={index} title={text}>
          {text}
        </span>
      ))}
    </figcaption>
  );
}

/** `classCounts` has one histogram per class. Each is scaled to its own peak, so that a rare class shows. */
export function ColumnHistogram({
  column,
  classCounts,
}: {
  column: ColumnSummary;
  classCounts?: number[][];
}) {
  const { histogram } = column;
  if (!histogram.length) return <div />;
  const rows = classCounts ?? [histogram];
  const isByClass = column.role === "label" && column.distinct === histogram.length;
  const barWidth = column.kind === "number" ? 0.92 : 0.6;
  const formatBar = (count: number, index: number) =>
    t("sheet.bar", { name: formatBinLabel(column, index), count });
  const prefixClass = (text: string, label: number) =>
    classCounts ? `${getClassName(label)} · ${text}` : text;
  return (
    <figure class="spread" style={{ "--rows": rows.length }}>
      <svg
        viewBox={`0 0 ${histogram.length} ${rows.length}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={rows
          .map((counts, label) => prefixClass(counts.map(formatBar).join("; "), label))
          .join(". ")}
      >
        {rows.map((counts, label) => (
          <g key={label} fill={classCounts && getClassColor(label)}>
            <line x2={histogram.length} y1={label + 1} y2={label + 1} />
            {counts.map((count, index) => {
              const height = count && Math.max(MIN_BAR_HEIGHT, count / Math.max(...counts)) * (1 - ROW_GAP);
              return (
                <rect
                  key={index}
                  x={index + (1 - barWidth) / 2}
                  y={label + 1 - height}
                  width={barWidth}
                  height={height}
                  fill={isByClass ? getClassColor(index) : undefined}
                >
                  <title>{prefixClass(formatBar(count, index), label)}</title>
                </rect>
              );
            })}
          </g>
        ))}
      </svg>
      <Caption column={column} />
    </figure>
  );
}

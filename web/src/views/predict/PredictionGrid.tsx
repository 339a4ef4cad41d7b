/** A virtualized grid of the listed predictions. It fetches the blocks of rows around the visible ones. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../components/Icon";
import { getScrollLength, getVisibleRange, type ScrollAxis } from "../../components/virtualScroll";
import type { BatchSummary, Listing, PredictedRows } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatRowTitle, type GridColumn, listGridColumns } from "./gridColumns";
import { changeListing, listing, ROW_BLOCK, requestedStart } from "./listing";

const ROW_HEIGHT = 32;
const ARROWS = {
  ascending: "M10 15V5m-4 4 4-4 4 4",
  descending: "M10 5v10m-4-4 4 4 4-4",
  none: "m7 8 3-3 3 3m-6 4 3 3 3-3",
};

function toColumnWidth(ems: number): string {
  return `calc(${ems}em * var(--column-scale, 1))`;
}

function SortHeading({ column, sort }: { column: GridColumn; sort: Listing["sort"] }) {
  const { sort: current, descending } = listing.value;
  const order = current !== sort ? "none" : descending ? "descending" : "ascending";
  const next = current === sort ? !descending : Boolean(column.startsDescending);
  return (
    <th scope="col" aria-sort={order} class={column.class} title={column.heading}>
      <button type="button" class="quiet" onClick={() => changeListing({ sort, descending: next })}>
        <span>{column.heading}</span>
        <Icon path={ARROWS[order]} />
      </button>
    </th>
  );
}

export function PredictionGrid({ summary, fetched }: { summary: BatchSummary; fetched: PredictedRows }) {
  const containerRef = useRef<HTMLElement>(null);
  const titleLength = useRef(0);
  const [viewport, setViewport] = useState({ top: 0, height: innerHeight });
  useLayoutEffect(() => containerRef.current?.scrollTo({ top: 0 }), [JSON.stringify(listing.value)]);

  const axis: ScrollAxis = {
    count: fetched.total,
    size: ROW_HEIGHT,
    viewportSize: viewport.height - ROW_HEIGHT,
  };
  const { first, stop, offset } = getVisibleRange(axis, viewport.top);
  const start = ROW_BLOCK * Math.max(0, Math.floor(first / ROW_BLOCK) - 1);
  useLayoutEffect(() => {
    requestedStart.value = start;
  }, [start]);

  // It only grows, so that the columns don't move back and forth while scrolling.
  titleLength.current = Math.max(
    titleLength.current,
    ...fetched.rows.map((row) => formatRowTitle(row).length),
  );
  const columns = listGridColumns(summary, fetched.columns, titleLength.current);
  const renderRow = (index: number) => {
    const prediction = fetched.rows[index - fetched.start];
    return (
      <tr key={index} aria-rowindex={index + 2} data-row={prediction?.row}>
        {columns.map((column, columnIndex) => {
          const Cell = columnIndex ? "td" : "th";
          return (
            <Cell
              key={columnIndex}
              scope={columnIndex ? undefined : "row"}
              class={column.class}
              title={prediction && column.getTooltip?.(prediction)}
            >
              {prediction ? column.render(prediction) : "…"}
            </Cell>
          );
        })}
      </tr>
    );
  };
  return (
    <section
      ref={containerRef}
      class="virtual-table prediction-table"
      aria-label={t("batch.grid")}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
      tabIndex={0}
      style={{ "--row-height": `${ROW_HEIGHT}px` }}
      onScroll={({ currentTarget }) =>
        setViewport({ top: currentTarget.scrollTop, height: currentTarget.clientHeight })
      }
    >
      <div
        style={{
          height: `${ROW_HEIGHT + getScrollLength(axis)}px`,
          minWidth: toColumnWidth(columns.reduce((sum, column) => sum + column.width, 0)),
        }}
      >
        <table data-testid="predictions" aria-rowcount={fetched.total + 1} style={{ top: `${offset}px` }}>
          <colgroup>
            {columns.map((column, index) => (
              <col
                key={index}
                style={{
                  width: index ? toColumnWidth(column.width) : `min(${toColumnWidth(column.width)}, 32cqw)`,
                }}
              />
            ))}
          </colgroup>
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column, index) =>
                column.sort ? (
                  <SortHeading key={index} column={column} sort={column.sort} />
                ) : (
                  <th key={index} scope="col" class={column.class} title={column.heading}>
                    {column.heading}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>{Array.from({ length: stop - first }, (_, index) => renderRow(first + index))}</tbody>
        </table>
      </div>
    </section>
  );
}

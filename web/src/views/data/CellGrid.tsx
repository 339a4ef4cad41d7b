/**
 * A virtualized grid of the file's cells. It renders the visible cells and fetches the blocks around them.
 */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { NumberInput } from "../../components/fields";
import {
  getScrollLength,
  getScrollOffset,
  getVisibleRange,
  type ScrollAxis,
} from "../../components/virtualScroll";
import type { ColumnSummary, DatasetSummary } from "../../generated/types";
import { formatCell, t, translateName } from "../../i18n/messages";
import { createQuery } from "../../rpc/query";
import { overviewQuery } from "../../state/results";
import { source } from "../../state/store";

const ROW_HEIGHT = 30;
const HEADER_HEIGHT = 46;
const MIN_COLUMN_WIDTH = 116;
/** Columns widen up to this, to fit the longest heading. */
const MAX_FITTED_COLUMN_WIDTH = 172;
const HEADING_CHARACTER_WIDTH = 8.5;
const VISIBLE_ROW_COUNT = 12;
// Requests are aligned to blocks, so that most scrolling needs no new request.
const ROW_BLOCK = 100;
const COLUMN_BLOCK = 8;

const requestedRange = signal<{ row: number; count: number; columns: number[] } | null>(null);
const cellsQuery = createQuery(
  "data.get_cells",
  () => {
    const { result, pending } = overviewQuery.status.value;
    if (!result || pending || !requestedRange.value) return null;
    const columns = requestedRange.value.columns.filter((n) =>
      result.columns.some(({ number }) => number === n),
    );
    return { source: source.value, ...requestedRange.value, columns };
  },
  { continuous: true, scope: () => [source.value.sample, source.value.file, source.value.reading] },
);

function expandToBlocks({ first, stop }: { first: number; stop: number }, block: number): [number, number] {
  return [block * Math.max(0, Math.floor(first / block) - 1), block * (Math.ceil(stop / block) + 1)];
}

function toPixelStyles(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}

function getCellClass(column: ColumnSummary): string {
  return `role-${column.role}${column.kind === "number" ? " number" : ""}`;
}

export function CellGrid({ data }: { data: DatasetSummary }) {
  const containerRef = useRef<HTMLElement>(null);
  const [viewport, setViewport] = useState({ top: 0, left: 0, width: 0, height: 0 });
  const [targetRow, setTargetRow] = useState(1);

  function measureViewport(): void {
    if (!containerRef.current) return;
    const {
      scrollTop: top,
      scrollLeft: left,
      clientWidth: width,
      clientHeight: height,
    } = containerRef.current;
    setViewport({ top, left, width, height });
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measureViewport);
    observer.observe(containerRef.current as HTMLElement);
    measureViewport();
    return () => observer.disconnect();
  }, []);

  const gutter = 24 + 9 * Math.max(2, String(data.rows).length);
  const availableSize = viewport.width - gutter;
  const count = data.columns.length;
  const headingLength = data.columns.reduce((max, { name }) => Math.max(max, name.length), 0);
  const fittedWidth = Math.min(Math.ceil(HEADING_CHARACTER_WIDTH * headingLength), MAX_FITTED_COLUMN_WIDTH);
  const rowAxis: ScrollAxis = {
    count: data.rows,
    size: ROW_HEIGHT,
    viewportSize: viewport.height - HEADER_HEIGHT,
  };
  const columnAxis: ScrollAxis = {
    count,
    size: Math.max(MIN_COLUMN_WIDTH, fittedWidth, Math.floor(availableSize / count)),
    viewportSize: availableSize,
  };
  const [rows, columnRange] = [
    getVisibleRange(rowAxis, viewport.top),
    getVisibleRange(columnAxis, viewport.left),
  ];
  const columns = data.columns.slice(columnRange.first, columnRange.stop);

  const [firstRow, stopRow] = expandToBlocks(rows, ROW_BLOCK);
  const [firstColumn, stopColumn] = expandToBlocks(columnRange, COLUMN_BLOCK);
  useLayoutEffect(() => {
    const numbers = data.columns.slice(firstColumn, stopColumn).map((column) => column.number);
    requestedRange.value = { row: firstRow + 1, count: stopRow - firstRow, columns: numbers };
  }, [firstRow, stopRow, firstColumn, stopColumn, data]);

  const fetched = cellsQuery.result.value;
  return (
    <section class="card stack">
      <div class="heading-row">
        <h2 id="cells-title">{t("sheet.cells")}</h2>
        {data.rows > VISIBLE_ROW_COUNT && (
          <div class="inline-field">
            <label for="sought-row">{t("sheet.go_to_row")}</label>
            <NumberInput
              id="sought-row"
              min={1}
              max={data.rows}
              value={targetRow}
              onChange={(row) => {
                setTargetRow(row);
                containerRef.current?.scrollTo({ top: getScrollOffset(rowAxis, row - 1) });
              }}
            />
          </div>
        )}
      </div>
      <section
        ref={containerRef}
        class="virtual-table cell-grid"
        aria-labelledby="cells-title"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
        tabIndex={0}
        style={toPixelStyles({ maxHeight: HEADER_HEIGHT + (VISIBLE_ROW_COUNT + 0.6) * ROW_HEIGHT })}
        onScroll={measureViewport}
      >
        <div
          style={toPixelStyles({
            height: HEADER_HEIGHT + getScrollLength(rowAxis),
            width: gutter + getScrollLength(columnAxis),
          })}
        >
          <table
            data-testid="cells"
            aria-rowcount={data.rows + 1}
            aria-colcount={count + 1}
            style={toPixelStyles({
              top: rows.offset,
              left: columnRange.offset,
              width: gutter + columns.length * columnAxis.size,
            })}
          >
            <thead>
              <tr aria-rowindex={1} style={toPixelStyles({ height: HEADER_HEIGHT })}>
                <th scope="col" aria-colindex={1} style={toPixelStyles({ width: gutter })}>
                  {t("sheet.row")}
                </th>
                {columns.map((column, index) => (
                  <th
                    key={column.number}
                    scope="col"
                    class={getCellClass(column)}
                    title={translateName(column.name)}
                    aria-colindex={columnRange.first + index + 2}
                  >
                    {translateName(column.name)}
                    <small>{t(`sheet.role_${column.role}`)}</small>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {Array.from({ length: rows.stop - rows.first }, (_, offset) => rows.first + offset + 1).map(
                (row) => (
                  <tr key={row} aria-rowindex={row + 1} style={toPixelStyles({ height: ROW_HEIGHT })}>
                    <th scope="row">{row}</th>
                    {columns.map((column) => {
                      const text = fetched?.columns[column.number]?.[row - fetched.row];
                      return (
                        <td key={column.number} class={getCellClass(column)} title={text}>
                          {text === undefined ? <span class="unfetched" /> : formatCell(text, column)}
                        </td>
                      );
                    })}
                  </tr>
                ),
              )}
            </tbody>
          </table>
        </div>
      </section>
      {Boolean(source.value.edits?.length) && <p class="small-print">{t("sheet.edits_not_shown")}</p>}
    </section>
  );
}

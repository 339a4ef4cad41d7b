/** The measure, sort and pick steps: three modes of one list of training rows. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { getClassColor } from "../../charts/marks";
import { Pager } from "../../components/Pager";
import type { Explanation, RankedRow } from "../../generated/types";
import { getRowName, t } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { Thumbnail } from "../../images/Thumbnail";
import { getVoteTitle, NeighborTarget, TargetHeader } from "../explore/NeighborTable";
import { Bar } from "./components";
import { DistanceCalculation } from "./DistanceCalculation";
import { formatPreciseDistance, joinSentences } from "./formatting";
import { expandedRow, listPage } from "./queries";

type ListMode = "measure" | "sort" | "pick";

function DistanceList({ result, mode }: { result: Explanation; mode: ListMode }) {
  const rows = mode === "measure" ? result.in_file_order : result.nearest_first;
  const maxDistance = Math.max(...rows.map((row) => row.distance)) || 1;
  const calculationRef = useRef<HTMLDivElement>(null);
  const clickedRow = useRef<number | null>(null);
  // Narrow screens place the calculation below the list, so scroll it into view after a tap.
  const scrollToCalculation = () => {
    if (clickedRow.current !== result.opened.row) return;
    clickedRow.current = null;
    calculationRef.current?.scrollIntoView({ block: "nearest" });
  };
  useLayoutEffect(scrollToCalculation);
  const selectRow = ({ row }: RankedRow) => {
    clickedRow.current = expandedRow.value = row;
    scrollToCalculation();
  };
  return (
    <div class="why-distances">
      <div>
        <table data-testid="distances">
          <thead>
            <tr>
              {mode !== "measure" && (
                <th scope="col" class="number why-rank">
                  {t("explain.rank")}
                </th>
              )}
              <th scope="col">{t("explain.training_row")}</th>
              <TargetHeader />
              <th scope="col" class="number">
                {t("page.distance")}
              </th>
              {mode === "pick" && (
                <th scope="col" class="number">
                  {getVoteTitle()}
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.row} class={mode !== "pick" ? undefined : row.membership ? "why-in" : "why-out"}>
                {mode !== "measure" && <td class="number why-rank">{row.rank}</td>}
                <th scope="row">
                  <Thumbnail row={row.row} />
                  {getRowName(row)}
                </th>
                <td>
                  <NeighborTarget neighbor={row} />
                </td>
                <td class="number">
                  <button
                    type="button"
                    class="small why-distance"
                    aria-label={`${t("explain.distance_to", { name: getRowName(row) })}: ${formatPreciseDistance(row.distance)}`}
                    aria-pressed={row.row === result.opened.row}
                    onClick={() => selectRow(row)}
                  >
                    {formatPreciseDistance(row.distance)}
                    <Bar
                      fraction={row.distance / maxDistance}
                      color={result.average ? undefined : getClassColor(row.label)}
                    />
                  </button>
                </td>
                {mode === "pick" && <td class="number">{row.membership ? formatNumber(row.vote) : "–"}</td>}
              </tr>
            ))}
          </tbody>
        </table>
        <Pager
          {...result.paging}
          onChange={(page) => {
            listPage.value = page;
          }}
        />
      </div>
      <div ref={calculationRef}>
        <DistanceCalculation result={result} />
      </div>
    </div>
  );
}

export function MeasureStep({ result }: { result: Explanation }) {
  return (
    <>
      <p>
        {joinSentences(
          t("explain.measure", { count: result.paging.total }),
          t(`explain.measure_${result.metric}`, { p: result.p }),
          t("explain.open_hint"),
        )}
      </p>
      <DistanceList result={result} mode="measure" />
    </>
  );
}

export function SortStep({ result }: { result: Explanation }) {
  return (
    <>
      <p>{t("explain.sort", { count: result.paging.total })}</p>
      <DistanceList result={result} mode="sort" />
    </>
  );
}

export function PickStep({ result }: { result: Explanation }) {
  const { k, radius } = result.prediction;
  const boundaryTie = result.boundary_tie;
  const weighting = result.exact_match ? "exact" : result.weights;
  return (
    <>
      <p>
        {joinSentences(
          t("explain.pick", { k, reach: formatPreciseDistance(radius) }),
          t(result.average ? `explain.weigh_${weighting}` : `explain.pick_${weighting}`),
        )}
      </p>
      {boundaryTie && (
        <p class="why-callout" data-testid="shared-place">
          {t("explain.shared_place", { ...boundaryTie, each: formatNumber(boundaryTie.each) })}
        </p>
      )}
      <DistanceList result={result} mode="pick" />
    </>
  );
}

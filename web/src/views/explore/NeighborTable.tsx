import type { ComponentChildren } from "preact";
import { getClassColor } from "../../charts/marks";
import { ClassTag } from "../../components/ClassTag";
import type { Neighbor, Prediction } from "../../generated/types";
import { getRowName, t, translateName } from "../../i18n/messages";
import { formatDistance, formatNumber } from "../../i18n/numbers";
import { Thumbnail } from "../../images/Thumbnail";
import { overviewQuery } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { DISTANCES_STEP, expandedRow } from "../explain/queries";
import { ValueTag } from "./targets";

function VoteBars({ prediction }: { prediction: Prediction }) {
  return (
    <ul class="vote-bars" data-testid="class_votes" aria-label={t("plot.votes")}>
      {prediction.class_votes.map(({ label, votes, share }) => (
        <li key={label}>
          <ClassTag label={label} />
          <span class="track">
            <span style={{ width: `${100 * share}%`, background: getClassColor(label) }} />
          </span>
          <span>{formatNumber(votes, 3)}</span>
        </li>
      ))}
    </ul>
  );
}

/** The header of a column of classes or numeric targets. */
export function TargetHeader() {
  const data = overviewQuery.result.value;
  const target = data?.task === "regression" && data.columns.find((column) => column.role === "label");
  return <th scope="col">{target ? translateName(target.name) : t("page.class")}</th>;
}

export function getVoteTitle(): string {
  return t(overviewQuery.result.value?.task === "regression" ? "plot.weight" : "plot.vote");
}

function NeighborName({ neighbor }: { neighbor: Neighbor }) {
  if (isHidden("explain")) return <>{getRowName(neighbor)}</>;
  function openCalculation(): void {
    updateState({ view: "explain", focus: undefined, step: DISTANCES_STEP });
    expandedRow.value = neighbor.row;
  }
  return (
    <button type="button" class="link" title={t("plot.open_arithmetic")} onClick={openCalculation}>
      {getRowName(neighbor)}
    </button>
  );
}

export function NeighborTarget({ neighbor }: { neighbor: Neighbor }) {
  return neighbor.target === null ? (
    <ClassTag label={neighbor.label} />
  ) : (
    <ValueTag value={neighbor.target} />
  );
}

export function NeighborRows(props: {
  neighbors: Neighbor[];
  name(neighbor: Neighbor): ComponentChildren;
  class?: string;
}) {
  return (
    <table class={props.class} data-testid="neighbors">
      <thead>
        <tr>
          <th scope="col">{t("plot.neighbour")}</th>
          <TargetHeader />
          <th scope="col" class="number">
            {t("page.distance")}
          </th>
          <th scope="col" class="number">
            {getVoteTitle()}
          </th>
        </tr>
      </thead>
      <tbody>
        {props.neighbors.map((neighbor, rank) => (
          <tr key={rank}>
            <th scope="row">
              <Thumbnail row={neighbor.row} />
              {props.name(neighbor)}
            </th>
            <td>
              <NeighborTarget neighbor={neighbor} />
            </td>
            <td class="number">{formatDistance(neighbor.distance)}</td>
            <td class="number">{formatNumber(neighbor.vote, 3)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function NeighborTable({ prediction }: { prediction: Prediction }) {
  const count = prediction.neighbors.length;
  if (!count) return null;
  return (
    <div class="stack">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section class="neighbour-scroll" tabIndex={0} aria-label={t("plot.neighbour")}>
        <NeighborRows
          neighbors={prediction.neighbors}
          name={(neighbor) => <NeighborName neighbor={neighbor} />}
        />
      </section>
      {count < prediction.k && <p class="small-print">{t("plot.listed", { count, k: prediction.k })}</p>}
      {prediction.class_votes.length > 0 && <VoteBars prediction={prediction} />}
    </div>
  );
}

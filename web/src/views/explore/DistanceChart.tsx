/** A chart of neighbor distances, for datasets with a single feature. */
import { useRef } from "preact/hooks";
import type { Prediction } from "../../generated/types";
import { getRowName, t } from "../../i18n/messages";
import { formatDistance } from "../../i18n/numbers";
import { saveDistanceChart } from "./exportImage";
import { Legend } from "./Legend";
import { SaveButton } from "./ToolButton";
import { getNeighborTarget, getTargetMark, TargetMark } from "./targets";

const MAX_NEIGHBORS = 30;

export function DistanceChart({ prediction }: { prediction: Prediction }) {
  const chart = useRef<HTMLOListElement>(null);
  const neighbors = prediction.neighbors.slice(0, MAX_NEIGHBORS);
  const maxDistance = neighbors.at(-1)?.distance || 1;
  return (
    <div class="stack">
      <div class="plot-head">
        <Legend />
        <div class="plot-tools">
          <SaveButton onSave={() => void saveDistanceChart(chart.current as HTMLElement, neighbors)} />
        </div>
      </div>
      <ol ref={chart} class="distance-chart" data-testid="distance-chart">
        {neighbors.map((neighbor) => (
          <li key={neighbor.row}>
            <span>{getRowName(neighbor)}</span>
            <span class="track">
              <span
                class="stem"
                style={{
                  width: `${(100 * neighbor.distance) / maxDistance}%`,
                  background: getTargetMark(getNeighborTarget(neighbor)).color,
                }}
              />
              <TargetMark target={getNeighborTarget(neighbor)} />
            </span>
            <span>{formatDistance(neighbor.distance)}</span>
          </li>
        ))}
      </ol>
      {neighbors.length === MAX_NEIGHBORS && prediction.k > MAX_NEIGHBORS && (
        <p class="small-print">{t("plot.more_neighbours", { count: prediction.k - MAX_NEIGHBORS })}</p>
      )}
      <p class="small-print">{t("plot.needs_numbers")}</p>
    </div>
  );
}

import "./test.css";
import { scaleLinear } from "d3-scale";
import type { PredictedAgainstActual } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { ChartAxes, getLeftMargin } from "./ChartAxes";
import { useWidth } from "./useWidth";

const PRINT_WIDTH = 420;
const ASPECT_RATIO = 1.45;
const MIN_HEIGHT = 240;
const MARGIN = { top: 12, right: 24, bottom: 38 };
const DENSE_POINT_COUNT = 600;

/** A scatter plot whose axes share one domain, so that exact predictions lie on the diagonal. */
export function PredictedAgainstActualChart({ points }: { points: PredictedAgainstActual }) {
  const [containerRef, width] = useWidth(PRINT_WIDTH);
  const height = Math.max(MIN_HEIGHT, width / ASPECT_RATIO);
  const { actual, predicted, tested } = points;
  const extent = [Math.min(...actual, ...predicted), Math.max(...actual, ...predicted)];
  const y = scaleLinear(extent, [height - MARGIN.bottom, MARGIN.top]).nice(5);
  const format = (value: number) => formatNumber(value, 6);
  const left = getLeftMargin(y.ticks(5).map(format));
  const x = y.copy().range([left, width - MARGIN.right]);
  const xTickCount = Math.min(5, Math.floor((width - left) / (1.5 * left)));
  return (
    <figure class="curve">
      <div
        ref={containerRef}
        role="img"
        aria-label={t("test.scatter")}
        data-testid="predicted-against-actual"
      >
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          <ChartAxes
            x={{ scale: x, ticks: x.ticks(xTickCount), format, title: t("test.actual") }}
            y={{ scale: y, ticks: y.ticks(5), format, title: t("test.predicted_value") }}
          />
          <polyline
            class="curve-training"
            points={y
              .domain()
              .map((value) => [x(value), y(value)])
              .join(" ")}
          />
          <g fill-opacity={actual.length > DENSE_POINT_COUNT ? 0.25 : 0.5}>
            {Array.from(actual, (value, index) => (
              <circle key={index} cx={x(value)} cy={y(predicted[index] ?? 0)} r={3} />
            ))}
          </g>
        </svg>
      </div>
      <figcaption class="small-print">
        {t("test.scatter_hint")}{" "}
        {actual.length < tested && t("test.scatter_sample", { shown: actual.length, tested })}
      </figcaption>
    </figure>
  );
}

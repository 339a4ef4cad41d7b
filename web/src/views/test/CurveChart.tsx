/** Error against k, for the test rows and the training rows. */
import "./test.css";
import { scaleLinear, scaleLog } from "d3-scale";
import { useState } from "preact/hooks";
import type { CurvePoint, ErrorCurve } from "../../generated/types";
import { t } from "../../i18n/messages";
import { isRegression } from "../../state/results";
import { ChartAxes, getLeftMargin } from "./ChartAxes";
import { formatError } from "./errorFormat";
import { KEY_STEPS } from "./sliderKeys";
import { useWidth } from "./useWidth";

const HEIGHT = 250;
const MARGIN = { top: 26, right: 16, bottom: 38 };
const PRINT_WIDTH = 640;
const LOG_TICKS = [1, 3, 10, 30, 100, 300, 1000];

function createScales(points: CurvePoint[], width: number) {
  const maxK = points.at(-1)?.k ?? 1;
  const isLogScale = maxK > points.length;
  const maxValue = Math.max(...points.flatMap((point) => [point.value, point.training_value]));
  const top = isRegression.value ? maxValue || 1 : Math.max(0.02, maxValue);
  const y = scaleLinear([0, top], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4);
  const x = (isLogScale ? scaleLog() : scaleLinear())
    .domain([1, maxK])
    .range([getLeftMargin(y.ticks(4).map(formatError)), width - MARGIN.right]);
  const ticks = isLogScale
    ? LOG_TICKS.filter((k) => k <= maxK)
    : points.map((point) => point.k).filter((k) => maxK <= 12 || k === 1 || k % 5 === 0);
  return { x, y, ticks, isLogScale };
}

function describePoint(curve: ErrorCurve, point: CurvePoint): string {
  return t(isRegression.value ? "test.curve_point_rmse" : "test.curve_point", {
    k: point.k,
    rate: formatError(point.value),
    errors: point.errors,
    tested: curve.tested,
    training: formatError(point.training_value),
  });
}

/** Without `onSelect` it is a static chart, as in print. */
export function CurveChart({
  curve,
  k,
  onSelect,
}: {
  curve: ErrorCurve;
  k: number;
  onSelect?(k: number): void;
}) {
  const [containerRef, width] = useWidth(PRINT_WIDTH);
  const [hoveredK, setHovered] = useState<number | null>(null);
  const { points } = curve;
  const { x, y, ticks, isLogScale } = createScales(points, width);
  const [bottom = 0, top = 0] = y.range();
  const maxK = points.at(-1)?.k ?? 1;
  const findClosestPoint = (pixelX: number) =>
    points.reduce((a, b) => (Math.abs(x(b.k) - pixelX) < Math.abs(x(a.k) - pixelX) ? b : a));
  const findPointAtPointer = (event: MouseEvent) =>
    findClosestPoint(event.clientX - (containerRef.current?.getBoundingClientRect().x ?? 0));
  const current = points.find((point) => point.k === k);
  const hovered = points.find((point) => point.k === hoveredK);
  const activePoint = hovered ?? current;
  const formatPolyline = (getValue: (point: CurvePoint) => number) =>
    points.map((p) => `${x(p.k)},${y(getValue(p))}`).join(" ");

  const controls = onSelect && {
    role: "slider" as const,
    tabIndex: 0,
    "aria-valuemin": 1,
    "aria-valuemax": maxK,
    "aria-valuenow": Math.min(k, maxK),
    "aria-valuetext": current && describePoint(curve, current),
    onClick: (event: MouseEvent) => onSelect(findPointAtPointer(event).k),
    onPointerMove: (event: PointerEvent) =>
      setHovered(event.pointerType === "touch" ? null : findPointAtPointer(event).k),
    onPointerLeave: () => setHovered(null),
    onKeyDown(event: KeyboardEvent) {
      const step = KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      const ahead = step > 0 ? points.filter((p) => p.k > k) : points.filter((p) => p.k < k).reverse();
      const next = ahead[Math.min(Math.abs(step), ahead.length) - 1];
      setHovered(null);
      if (next) onSelect(next.k);
    },
  };

  return (
    <figure class="curve">
      <figcaption class="curve-legend small-print">
        <span class="curve-key-test">{t("test.curve_test")}</span>
        <span class="curve-key-training">{t("test.curve_training")}</span>
      </figcaption>
      <div ref={containerRef} data-testid="curve" role="img" aria-label={t("test.curve")} {...controls}>
        <svg viewBox={`0 0 ${width} ${HEIGHT}`} aria-hidden="true">
          <ChartAxes
            x={{
              scale: x,
              ticks,
              format: String,
              title: t(isLogScale ? "test.curve_axis_log" : "settings.k_title"),
            }}
            y={{
              scale: y,
              ticks: y.ticks(4),
              format: formatError,
              title: t(isRegression.value ? "test.rmse" : "test.error"),
            }}
          />
          {hovered && <line class="curve-hover" x1={x(hovered.k)} x2={x(hovered.k)} y1={bottom} y2={top} />}
          {k <= maxK && (
            <g class="curve-chosen">
              <line x1={x(k)} x2={x(k)} y1={bottom} y2={top - 6} />
              <text x={Math.min(x(k), width - 30)} y={top - 11} text-anchor="middle">
                k = {k}
              </text>
            </g>
          )}
          <polyline class="curve-training" points={formatPolyline((point) => point.training_value)} />
          <polyline class="curve-test" points={formatPolyline((point) => point.value)} />
          {points.map((point) => (
            <circle
              key={point.k}
              data-k={point.k}
              cx={x(point.k)}
              cy={y(point.value)}
              r={point === current || point === hovered ? 5.5 : 2.5}
            />
          ))}
        </svg>
      </div>
      <p class="curve-reading" data-testid="curve-reading">
        {activePoint ? describePoint(curve, activePoint) : t("test.curve_off", { k })}
      </p>
    </figure>
  );
}

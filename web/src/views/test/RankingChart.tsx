/** A gains, ROC or precision-recall curve, with a marker at the threshold. */
import "./test.css";
import { scaleLinear } from "d3-scale";
import { useRef, useState } from "preact/hooks";
import type { RankingStep, RankingSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { ChartAxes, getLeftMargin } from "./ChartAxes";
import {
  type Counts,
  type CurveKind,
  listChancePoints,
  listCurvePoints,
  type Point,
  toPoint,
} from "./rankingCurves";
import { KEY_STEPS } from "./sliderKeys";
import { useWidth } from "./useWidth";

const HEIGHT = 220;
const PRINT_WIDTH = 240;
const MARGIN = { top: 12, right: 20, bottom: 38 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const AXIS_TITLES = {
  gains: ["ranking.axis_selected", "test.recall"],
  roc: ["ranking.axis_false_positives", "test.recall"],
  precision: ["test.recall", "test.precision"],
} as const;

interface Props {
  kind: CurveKind;
  ranking: RankingSummary;
  /** The counts at the threshold in effect. */
  counts: Counts;
  /** Without it the chart is static, as in print. */
  onSelect?(threshold: number): void;
}

function countSelected({ true_positives, false_positives }: Counts): number {
  return true_positives + false_positives;
}

export function describeCounts(ranking: RankingSummary, counts: Counts): string {
  return t("ranking.reading", {
    selected: countSelected(counts),
    found: counts.true_positives,
    total: ranking.n_positive,
    label: translateName(ranking.label),
  });
}

export function RankingChart({ kind, ranking, counts, onSelect }: Props) {
  const [containerRef, width] = useWidth(PRINT_WIDTH);
  // The layout above the chart can change with the threshold, which must not move the marker.
  const dragStartBox = useRef(new DOMRect());
  // The marker moves at once, and follows `counts` again when they change after the drag.
  const [selection, setSelection] = useState<{ step: RankingStep; counts: Counts | null }>();
  const isPending = selection && (selection.counts === null || selection.counts === counts);
  const marked = isPending ? selection.step : counts;

  const x = scaleLinear([0, 1], [getLeftMargin(["100%"]), width - MARGIN.right]);
  const points = listCurvePoints(kind, ranking);
  // A rare class's precision can stay far below 1.
  const maxY = Math.max(...points.map(([, value]) => value), toPoint(kind, ranking, counts)[1]);
  const yDomainEnd = TICKS.find((tick) => tick >= maxY) ?? 1;
  const y = scaleLinear([0, yDomainEnd], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const toPixels = ([pointX, pointY]: Point): Point => [x(pointX), y(pointY)];
  const locate = (each: Counts) => toPixels(toPoint(kind, ranking, each));
  const [markerX, markerY] = locate(marked);

  function selectStep(step: RankingStep | undefined, isDragging: boolean): void {
    if (!step) return;
    if (step !== marked) onSelect?.(step.threshold);
    setSelection({ step, counts: isDragging ? null : counts });
  }
  function dragMarker(event: PointerEvent): void {
    const container = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown" && event.button === 0) {
      container.setPointerCapture(event.pointerId);
      dragStartBox.current = container.getBoundingClientRect();
    }
    if (!container.hasPointerCapture(event.pointerId)) return;
    const box = dragStartBox.current;
    const getDistance = (step: RankingStep) => {
      const [stepX, stepY] = locate(step);
      return Math.hypot(box.x + stepX - event.clientX, box.y + stepY - event.clientY);
    };
    selectStep(
      ranking.steps.reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a)),
      true,
    );
  }
  const controls = onSelect && {
    role: "slider" as const,
    tabIndex: 0,
    "aria-valuemin": 0,
    "aria-valuemax": ranking.n_positive + ranking.n_negative,
    "aria-valuenow": countSelected(marked),
    "aria-valuetext": describeCounts(ranking, marked),
    onPointerDown: dragMarker,
    onPointerMove: dragMarker,
    onLostPointerCapture: () => setSelection((current) => current && { ...current, counts }),
    onKeyDown(event: KeyboardEvent) {
      const offset = KEY_STEPS[event.key];
      if (!offset) return;
      event.preventDefault();
      const ahead = ranking.steps.filter(
        (step) => (countSelected(step) - countSelected(marked)) * offset > 0,
      );
      if (offset < 0) ahead.reverse();
      selectStep(ahead[Math.min(Math.abs(offset), ahead.length) - 1], false);
    },
  };

  const [xTitle, yTitle] = AXIS_TITLES[kind].map((code) => t(code));
  const xTicks = width < 300 ? [0, 0.5, 1] : TICKS;
  return (
    <div class="curve ranking-chart">
      <div
        ref={containerRef}
        data-testid="ranking-chart"
        role="img"
        aria-label={t(`ranking.curve_${kind}`)}
        {...controls}
      >
        <svg viewBox={`0 0 ${width} ${HEIGHT}`} aria-hidden="true">
          <ChartAxes
            x={{ scale: x, ticks: xTicks, format: formatPercent, title: xTitle }}
            y={{
              scale: y,
              ticks: yDomainEnd > 0.25 ? TICKS.filter((tick) => tick <= yDomainEnd) : y.ticks(5),
              format: formatPercent,
              title: yTitle,
            }}
          />
          <polyline class="curve-training" points={listChancePoints(kind, ranking).map(toPixels).join(" ")} />
          <polyline class="curve-test" points={points.map(toPixels).join(" ")} />
          <path class="curve-hover" d={`M${x(0)},${markerY}H${markerX}V${y(0)}`} />
          <circle class="threshold-marker" cx={markerX} cy={markerY} r={7} />
        </svg>
      </div>
    </div>
  );
}

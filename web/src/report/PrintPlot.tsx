/** The full plot at print size, independent of the window size, zoom and current view. */
import { computed } from "@preact/signals";
import { zoomIdentity } from "d3-zoom";
import { formatMessage } from "../i18n/messages";
import { createExperimentQuery } from "../state/results";
import { Axes, getTickMargin } from "../views/explore/Axes";
import { CaseMark, Neighborhood } from "../views/explore/CaseOverlay";
import { computeRanges } from "../views/explore/camera";
import { drawPoints } from "../views/explore/canvas";
import { stackLayers } from "../views/explore/Layers";
import { Legend } from "../views/explore/Legend";
import { PointLabels } from "../views/explore/PointLabels";
import { createRegionMap, drawRegions } from "../views/explore/regionDrawing";
import {
  casePosition,
  describeScene,
  getOffAxisValues,
  plotChoice,
  plotSpaceQuery,
  scatterQuery,
  scene,
} from "../views/explore/scene";
import { createViewport, getPlotWindow, type Pair } from "../views/explore/viewport";

const SIZE: Pair = [610, 320];

const printLayout = computed(() => {
  const [plot, position] = [scene.value, casePosition.value];
  if (!plot || scatterQuery.status.value.pending || plotSpaceQuery.status.value.pending) return null;
  return {
    scene: plot,
    view: createViewport(computeRanges(plot, position), plot.space.factors as Pair, SIZE, zoomIdentity),
  };
});

/** Subscribing to this query triggers every query that the printed plot needs. */
export const printRegionsQuery = createExperimentQuery(
  "explore.get_decision_regions",
  () =>
    printLayout.value && {
      choice: plotChoice.value,
      window: getPlotWindow(printLayout.value.view),
      case: getOffAxisValues(),
    },
  { slow: true },
);

export function PrintPlot() {
  const plot = printLayout.peek();
  if (!plot) return null;
  const { scene, view } = plot;
  const { result: regions, pending } = printRegionsQuery.status.peek();
  const regionMap = regions && !pending ? createRegionMap(regions) : undefined;
  const [x, y] = [formatMessage(scene.xAxis.title), formatMessage(scene.yAxis.title)];
  const size = { width: view.width, height: view.height };
  // Draw in the ref callback, because an effect would run after the print layout.
  const createCanvasRef =
    (draw: (canvas: HTMLCanvasElement) => void) => (canvas: HTMLCanvasElement | null) => {
      if (canvas) draw(canvas);
    };
  return (
    <figure class="report-plot">
      <Legend />
      <p class="axis-name up">↑ {y}</p>
      <div
        class="plot-area"
        style={{
          width: `${size.width}px`,
          height: `${size.height}px`,
          left: `${getTickMargin(scene, view)}px`,
        }}
      >
        <svg class="unclipped" {...size} aria-hidden="true">
          <Axes {...plot} />
        </svg>
        {stackLayers(
          scene,
          <canvas
            key="regions"
            ref={createCanvasRef((canvas) => drawRegions(canvas, view, "black", regionMap))}
          />,
          <canvas key="points" ref={createCanvasRef((canvas) => drawPoints(canvas, view, scene, "white"))} />,
        )}
        <svg {...size} role="img" aria-label={describeScene(scene)}>
          <Neighborhood {...plot} />
          <PointLabels {...plot} />
          <CaseMark {...plot} />
        </svg>
      </div>
      <p class="axis-name across">{x} →</p>
      <figcaption class="small-print">
        {[...scene.space.notes, ...scene.points.notes].map(formatMessage).join(" ")}
      </figcaption>
    </figure>
  );
}

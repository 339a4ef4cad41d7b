/** The plot with its legend, toolbar, axis labels and notes. */
import { useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import { Icon } from "../../components/Icon";
import { formatMessage, t } from "../../i18n/messages";
import { predictionQuery } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { AxisTitle } from "./AxisTitle";
import { camera } from "./camera";
import { DistanceChart } from "./DistanceChart";
import { EditBar, ResetEdits } from "./EditBar";
import { canEdit, editModeEnabled, edits, isEditing, selectRow } from "./editing";
import { savePlot } from "./exportImage";
import { getLegendEntries, Legend } from "./Legend";
import { ScatterPlot } from "./ScatterPlot";
import { canPlaceRows, plotSpaceQuery, regionsQuery, type Scene, scatterQuery, scene } from "./scene";
import { SaveButton, ToolButton } from "./ToolButton";

const ZOOM_STEP = 2;
const MAX_CLASSES_ABOVE_PLOT = 8;

function Toolbar({ onSave }: { onSave(): void }) {
  function toggleEditing(): void {
    selectRow(0);
    editModeEnabled.value = !editModeEnabled.peek();
  }
  return (
    <div class="plot-tools">
      {canEdit.value && (
        <button
          type="button"
          class="quiet edit-toggle"
          aria-pressed={isEditing.value}
          onClick={toggleEditing}
        >
          <Icon path="M3.5 16.5l.8-3.6 9-9a2 2 0 0 1 2.8 2.8l-9 9zM12 5.2l2.8 2.8" />
          <span>{t("plot.edit")}</span>
        </button>
      )}
      <ToolButton
        code="plot.zoom_in"
        icon="M10 4.5v11M4.5 10h11"
        onClick={() => camera.peek()?.zoomBy(ZOOM_STEP)}
      />
      <ToolButton
        code="plot.zoom_out"
        icon="M4.5 10h11"
        onClick={() => camera.peek()?.zoomBy(1 / ZOOM_STEP)}
      />
      <ToolButton
        code="plot.fit"
        icon="M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4"
        onClick={() => camera.peek()?.fit()}
      />
      <SaveButton onSave={onSave} />
    </div>
  );
}

function PlotSwitch({ isMap }: { isMap: boolean }) {
  return (
    <fieldset class="plot-switch" aria-label={t("plot.switch")}>
      {[false, true].map((map) => (
        <button
          key={map}
          type="button"
          class="small"
          aria-pressed={map === isMap}
          onClick={() => updateState({ map })}
        >
          {t(map ? "plot.show_map" : "plot.show_columns")}
        </button>
      ))}
    </fieldset>
  );
}

/** Progress or a confirmation button for slow decision regions. Errors are shown with the prediction. */
function RegionsStatus() {
  if (regionsQuery.status.value.deferredSeconds === undefined && regionsQuery.progress.value === null)
    return null;
  return (
    <div class="regions-status">
      {t("plot.regions")}
      <Await query={regionsQuery}>{() => null}</Await>
    </div>
  );
}

function Plot({ plot }: { plot: Scene }) {
  const figureRef = useRef<HTMLDivElement>(null);
  const prediction = predictionQuery.result.value;
  const onSave = () => void savePlot(figureRef.current?.querySelector(".plot-frame") as HTMLElement, plot);
  const { kind, can_switch, notes } = plot.points;
  // A long legend goes under the plot, so that the plot stays on the first screen.
  const isLegendLong = getLegendEntries().labels.length > MAX_CLASSES_ABOVE_PLOT;
  const showDragHint = canPlaceRows.value && !isHidden("case") && !isEditing.value && !edits.value.length;
  return (
    <>
      <div class="plot-head">
        {can_switch ? <PlotSwitch isMap={kind === "map"} /> : !isLegendLong && <Legend />}
        <Toolbar onSave={onSave} />
      </div>
      {isEditing.value && <EditBar scene={plot} />}
      <div ref={figureRef} class="plot-figure">
        <div class="plot-head">
          <AxisTitle plot={plot} axis={1} />
          {can_switch && !isLegendLong && <Legend />}
        </div>
        <ScatterPlot scene={plot} />
        <RegionsStatus />
        <div class="plot-foot">
          {showDragHint && <span class="small-print">{t("plot.drag_hint")}</span>}
          <ResetEdits />
          <AxisTitle plot={plot} axis={0} />
        </div>
      </div>
      {isLegendLong && <Legend />}
      <div class="plot-notes small-print">
        {isEditing.value && <p>{t("plot.edit_hint")}</p>}
        {[...plot.space.notes, ...notes].map((note) => (
          <p key={JSON.stringify(note)} data-code={note.code}>
            {formatMessage(note)}
          </p>
        ))}
        {plot.points.kind !== "map" && prediction?.contradicts_regions && (
          <p data-code="plot.example_in_regions">
            {t("plot.example_in_regions", { row: prediction.example?.row })}
          </p>
        )}
      </div>
    </>
  );
}

function PlotFallback() {
  if (scatterQuery.status.value.error) return <Await query={scatterQuery}>{() => null}</Await>;
  if (plotSpaceQuery.status.value.error) return <Await query={plotSpaceQuery}>{() => null}</Await>;
  if (scatterQuery.result.value?.axes.length !== 0) return <div class="plot-frame skeleton" />;
  return <Await query={predictionQuery}>{(result) => <DistanceChart prediction={result} />}</Await>;
}

export function PlotCard() {
  const plot = scene.value;
  return (
    <div class="card plot-card">
      {plot ? <Plot plot={plot} /> : <PlotFallback />}
      {!plot && <ResetEdits />}
    </div>
  );
}

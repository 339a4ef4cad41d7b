/** The scatter plot: canvases for the regions and points, and SVG for the axes and overlays. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isHidden } from "../../state/store";
import { Axes } from "./Axes";
import { CaseMark, Neighborhood } from "./CaseOverlay";
import { MARGIN, useCamera } from "./camera";
import { isEditing } from "./editing";
import { CaseHandle, PointHandle, SelectedMark } from "./Handles";
import { PointLayer, RegionLayer, stackLayers } from "./Layers";
import { PointLabels } from "./PointLabels";
import { usePointerHandlers } from "./pointerHandlers";
import { RowTooltip } from "./RowTooltip";
import { canPlaceRows, dataKey, describeScene, type Scene } from "./scene";
import type { Pair } from "./viewport";

function PlotArea({ scene, availableSize }: { scene: Scene; availableSize: Pair }) {
  const area = useRef<HTMLDivElement>(null);
  const { view, left, isZoomedIn } = useCamera(scene, availableSize, area, (): boolean =>
    pointer.isDragging(),
  );
  const pointer = usePointerHandlers(scene, view);
  const layerProps = { scene, view };
  const size = { width: view.width, height: view.height };
  return (
    <div
      ref={area}
      class="plot-area"
      data-testid="plot"
      data-kind={scene.points.kind}
      data-editing={isEditing.value || undefined}
      data-zoomed={isZoomedIn || undefined}
      style={{
        left: `${left}px`,
        top: `${MARGIN.top}px`,
        width: `${view.width}px`,
        height: `${view.height}px`,
      }}
      {...pointer.handlers}
    >
      <svg class="unclipped" {...size} aria-hidden="true">
        <Axes {...layerProps} />
      </svg>
      {stackLayers(
        scene,
        <RegionLayer key="regions" {...layerProps} />,
        <PointLayer key="points" {...layerProps} />,
      )}
      <svg {...size} role="img" aria-label={describeScene(scene)}>
        <Neighborhood {...layerProps} />
        <PointLabels {...layerProps} />
        <SelectedMark {...layerProps} />
        <CaseMark {...layerProps} />
      </svg>
      {canPlaceRows.value && !isHidden("case") && <CaseHandle {...layerProps} />}
      {isEditing.value && <PointHandle {...layerProps} />}
      <RowTooltip {...layerProps} />
    </div>
  );
}

export function ScatterPlot({ scene }: { scene: Scene }) {
  const frame = useRef<HTMLDivElement>(null);
  const [availableSize, setAvailableSize] = useState<Pair | null>(null);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    // It has no size while the page is being printed.
    const measure = () =>
      element.clientWidth && setAvailableSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={frame} class="plot-frame">
      {availableSize && <PlotArea key={dataKey.value} scene={scene} availableSize={availableSize} />}
    </div>
  );
}

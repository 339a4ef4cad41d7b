/** The region and point canvases. Each is redrawn only when its inputs change. */
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { theme } from "../../state/theme";
import { drawPoints, getThemeColor, isExporting } from "./canvas";
import { createRegionMap, drawRegions } from "./regionDrawing";
import { regionsQuery, type Scene } from "./scene";
import type { Viewport } from "./viewport";

/** Bottom first. A fitted line lies over the points, and regions under them. */
export function stackLayers<Layer>(scene: Scene, regions: Layer, points: Layer): Layer[] {
  return scene.points.kind === "line" ? [points, regions] : [regions, points];
}

export function RegionLayer({ scene, view }: { scene: Scene; view: Viewport }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { result, pending } = regionsQuery.status.value;
  const current = result?.key === scene.space.key ? result : undefined;
  const regionMap = useMemo(() => current && createRegionMap(current), [current, theme.value]);
  useLayoutEffect(() => {
    if (canvas.current) drawRegions(canvas.current, view, getThemeColor("ink"), regionMap);
  }, [regionMap, view, isExporting.value]);
  return <canvas ref={canvas} data-testid="regions" class={pending ? "stale" : undefined} />;
}

export function PointLayer({ scene, view }: { scene: Scene; view: Viewport }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) drawPoints(canvas.current, view, scene, getThemeColor("surface"));
  }, [scene.points, view, theme.value, isExporting.value]);
  return <canvas ref={canvas} data-testid="points" />;
}

/** Exports the scatter plot or the distance chart as a PNG with a legend. */
import { downloadFile } from "../../components/download";
import type { Neighbor } from "../../generated/types";
import { formatMessage, getClassName, getRowName, t } from "../../i18n/messages";
import { formatDistance } from "../../i18n/numbers";
import { getThemeColor, isExporting, MAX_PIXEL_RATIO } from "./canvas";
import { getLegendEntries } from "./Legend";
import type { Scene } from "./scene";
import { getNeighborTarget, getTargetMark, gradient } from "./targets";

const PADDING = 16;
const LINE_HEIGHT = 22;
const INLINED_STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"],
  ...["stroke-linejoin", "paint-order", "font-family", "font-size", "font-weight", "text-anchor"],
];

/**
 * Inlines computed styles, because an image has no stylesheet. `bleed` is the margin in pixels for tick
 * labels.
 */
async function svgToImage(svg: SVGSVGElement, bleed: number): Promise<HTMLImageElement> {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  for (const [index, element] of svg.querySelectorAll("*").entries()) {
    const style = getComputedStyle(element);
    for (const name of INLINED_STYLES) copies[index]?.setAttribute(name, style.getPropertyValue(name));
  }
  const [width, height] = [svg.clientWidth + 2 * bleed, svg.clientHeight + 2 * bleed];
  copy.setAttribute("viewBox", `${-bleed} ${-bleed} ${width} ${height}`);
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

function drawMark(context: CanvasRenderingContext2D, target: number, x: number, y: number): void {
  const [{ color, shape }, mark] = [getTargetMark(target), new Path2D()];
  mark.addPath(new Path2D(shape), new DOMMatrix([5, 0, 0, 5, x, y]));
  context.fillStyle = color;
  context.fill(mark);
}

/** A text after a key, which `drawKey` draws from the origin, centered vertically. */
interface LegendEntry {
  text: string;
  keyWidth: number;
  drawKey?(): void;
}

function listLegendEntries(context: CanvasRenderingContext2D): LegendEntry[] {
  const { labels, rest, scale, line, tested } = getLegendEntries();
  const [scaleStart = "", scaleEnd = ""] = scale ?? [];
  function drawColorBar(): void {
    for (const [index, color] of gradient.value.entries()) {
      context.fillStyle = color;
      context.fillRect(index, -5, 1, 10);
    }
  }
  function drawRing(): void {
    const ring = new Path2D();
    ring.arc(6, 0, 4, 0, 2 * Math.PI);
    context.stroke(ring);
  }
  return [
    ...labels.map((label) => ({
      text: getClassName(label),
      keyWidth: 12,
      drawKey: () => drawMark(context, label, 6, 0),
    })),
    { text: rest, keyWidth: 0 },
    { text: scaleStart, keyWidth: 0 },
    { text: scaleEnd, keyWidth: gradient.value.length, drawKey: drawColorBar },
    { text: line, keyWidth: 16, drawKey: () => context.fillRect(0, -1, 16, 2) },
    { text: tested, keyWidth: 12, drawKey: drawRing },
  ].filter((entry) => entry.text);
}

function layoutLegend(context: CanvasRenderingContext2D, width: number) {
  let [left, top] = [0, 0];
  return listLegendEntries(context).map((entry) => {
    const entryWidth = entry.keyWidth + context.measureText(entry.text).width + (entry.drawKey ? 22 : 11);
    if (left && left + entryWidth > width) [left, top] = [0, top + LINE_HEIGHT];
    left += entryWidth;
    return { ...entry, left: left - entryWidth, top };
  });
}

/** `draw` receives a context translated below the legend, with the font and text color set. */
async function savePng(
  element: HTMLElement,
  height: number,
  draw: (context: CanvasRenderingContext2D) => void | Promise<void>,
): Promise<void> {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const [font, width] = [`13px ${getComputedStyle(element).fontFamily}`, element.clientWidth];
  context.font = font;
  const legend = layoutLegend(context, width);
  const legendHeight = (legend.at(-1)?.top ?? 0) + LINE_HEIGHT;

  canvas.width = MAX_PIXEL_RATIO * (width + 2 * PADDING);
  canvas.height = MAX_PIXEL_RATIO * (legendHeight + height + 2 * PADDING);
  context.fillStyle = getThemeColor("surface");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(
    MAX_PIXEL_RATIO,
    0,
    0,
    MAX_PIXEL_RATIO,
    MAX_PIXEL_RATIO * PADDING,
    MAX_PIXEL_RATIO * PADDING,
  );
  context.font = font;
  context.fillStyle = context.strokeStyle = getThemeColor("ink");
  for (const { text, keyWidth, drawKey, left, top } of legend) {
    context.fillText(text, left + keyWidth + 5, top + 11, width - keyWidth - 5);
    context.save();
    context.translate(left, top + 6);
    drawKey?.();
    context.restore();
  }
  context.translate(0, legendHeight);
  await draw(context);

  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (blob) downloadFile("knn-plot.png", new Uint8Array(await blob.arrayBuffer()), "image/png");
}

export function savePlot(frame: HTMLElement, scene: Scene): Promise<void> {
  const area = frame.firstElementChild as HTMLElement;
  const [width, height] = [frame.clientWidth, frame.clientHeight + 2 * LINE_HEIGHT];
  return savePng(frame, height, async (context) => {
    isExporting.value = true;
    await new Promise(requestAnimationFrame);
    for (const layer of area.querySelectorAll<HTMLCanvasElement | SVGSVGElement>(
      ":scope > :is(canvas, svg)",
    )) {
      const bleed = layer.matches(".unclipped") ? area.offsetLeft : 0;
      const image = layer instanceof SVGSVGElement ? await svgToImage(layer, bleed) : layer;
      const [left, top] = [area.offsetLeft - bleed, LINE_HEIGHT + area.offsetTop - bleed];
      context.drawImage(image, left, top, area.clientWidth + 2 * bleed, area.clientHeight + 2 * bleed);
    }
    isExporting.value = false;
    context.fillText(`↑ ${formatMessage(scene.yAxis.title)}`, 0, LINE_HEIGHT - 6, width);
    context.textAlign = "right";
    context.fillText(`${formatMessage(scene.xAxis.title)} →`, width, height - 6, width);
  });
}

export function saveDistanceChart(chart: HTMLElement, neighbors: Neighbor[]): Promise<void> {
  const [origin, width] = [chart.getBoundingClientRect(), chart.clientWidth];
  const stems = [...chart.querySelectorAll(".stem")].map((stem) => stem.getBoundingClientRect());
  return savePng(chart, origin.height + LINE_HEIGHT, (context) => {
    context.textBaseline = "middle";
    for (const [rank, neighbor] of neighbors.entries()) {
      const stem = stems[rank] as DOMRect;
      const [left, top] = [stem.left - origin.left, stem.top - origin.top];
      drawMark(context, getNeighborTarget(neighbor), left + stem.width, top);
      context.fillRect(left, top - 1, stem.width, 2);
      context.fillStyle = getThemeColor("ink");
      context.textAlign = "left";
      context.fillText(getRowName(neighbor), 0, top, left - 8);
      context.textAlign = "right";
      context.fillText(formatDistance(neighbor.distance), width, top);
    }
    context.fillText(`${t("page.distance")} →`, width, origin.height + LINE_HEIGHT / 2);
  });
}

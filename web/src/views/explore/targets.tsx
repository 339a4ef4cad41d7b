/** The color, shape and text of a target, which is a class index or, for regression, a number. */
import { computed } from "@preact/signals";
import { scaleLinear } from "d3-scale";
import { getClassColor, getClassShape } from "../../charts/marks";
import type { Neighbor } from "../../generated/types";
import { formatNumber } from "../../i18n/numbers";
import { theme } from "../../state/theme";
import { scatterQuery } from "./scene";

// After viridis, without the end that has too little contrast on each background.
const GRADIENTS = {
  light: ["#46106a", "#3d4e8a", "#277f8e", "#27ad81", "#8ccf3f", "#e3c800"],
  dark: ["#7a5cc7", "#4a7cc0", "#2a9fa6", "#35c07f", "#9bd93c", "#fde725"],
};
const COLOR_COUNT = 64;
export const TARGET_DIGITS = 6;

export const colorScale = computed(() => scatterQuery.result.value?.color_scale);

export const gradient = computed(() => {
  const stops = GRADIENTS[theme.value];
  const domain = stops.map((_, index) => ((COLOR_COUNT - 1) * index) / (stops.length - 1));
  const interpolate = scaleLinear(domain, stops);
  return Array.from({ length: COLOR_COUNT }, (_, index) => interpolate(index));
});

/** Maps a target to a small integer that determines its mark: its class, or its index in `gradient`. */
export function createMarkIndexer(): (target: number) => number {
  const scale = colorScale.value;
  if (!scale) return (target) => target;
  const span = scale.high - scale.low || 1;
  return (target) => Math.round((COLOR_COUNT - 1) * Math.min(Math.max((target - scale.low) / span, 0), 1));
}

export function getIndexedMark(index: number): { color: string; shape: string } {
  return colorScale.value
    ? { color: gradient.value[index] as string, shape: getClassShape(0) }
    : { color: getClassColor(index), shape: getClassShape(index) };
}

export function getTargetMark(target: number): { color: string; shape: string } {
  return getIndexedMark(createMarkIndexer()(target));
}

export function getNeighborTarget({ label, target }: Neighbor): number {
  return target ?? label;
}

export function TargetMark({ target }: { target: number }) {
  const { color, shape } = getTargetMark(target);
  return (
    <svg class="class-mark" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">
      <path d={shape} fill={color} />
    </svg>
  );
}

/** A numeric target, with its color once the scale is known. */
export function ValueTag({ value }: { value: number }) {
  return (
    <span class="class-tag">
      {colorScale.value && <TargetMark target={value} />}
      <span>{formatNumber(value, TARGET_DIGITS)}</span>
    </span>
  );
}

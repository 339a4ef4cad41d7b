import { t } from "../i18n/messages";
import { formatNumber } from "../i18n/numbers";
import { type Color, PixelImage } from "./PixelImage";

const WEIGHT_COLOR: Color = [67, 56, 202];

/** A heat map of the feature weights, in row-major order. */
export function WeightMap({ weights }: { weights: number[] }) {
  const max = weights.reduce((largest, weight) => Math.max(largest, weight), 0);
  const isUniform = weights.every((weight) => weight === max);
  if (isUniform)
    return <p>{t("images.weights_equal", { count: weights.length, weight: formatNumber(max, 3) })}</p>;
  return (
    <figure class="weight-map" data-testid="weight-map">
      <PixelImage
        pixels={weights.map((weight) => (255 * weight) / max)}
        color={WEIGHT_COLOR}
        label={t("images.weights")}
      />
      <figcaption>
        0 <span class="weight-scale" style={{ "--color": `rgb(${WEIGHT_COLOR})` }} /> {formatNumber(max, 3)}
      </figcaption>
    </figure>
  );
}

import type { ImageComparison } from "../generated/types";
import { t } from "../i18n/messages";
import { type Color, PixelImage } from "./PixelImage";

const DIFFERENCE_COLOR: Color = [200, 50, 20];

/** Two images, and each pixel's share of the distance between them. */
export function ImageDifference({ images, name }: { images: ImageComparison; name: string }) {
  const figures = [
    { pixels: images.query, label: t("images.this_image") },
    { pixels: images.opened, label: name },
    { pixels: images.difference, label: t("images.difference"), color: DIFFERENCE_COLOR },
  ];
  return (
    <>
      <div class="image-difference" data-testid="image-difference">
        {figures.map((figure, index) => (
          <figure key={index}>
            <PixelImage {...figure} />
            <figcaption>{figure.label}</figcaption>
          </figure>
        ))}
      </div>
      <p class="small-print">
        {t("images.difference_meaning", { changed: images.changed_count, count: images.query.length })}
      </p>
    </>
  );
}

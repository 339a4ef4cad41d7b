import "./images.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { imageShape } from "./imageShape";

/** Red, green and blue from 0 to 255. */
export type Color = [number, number, number];

const INK: Color = [26, 27, 38];

interface Props {
  /** Row-major opacities from 0 to 255, on a white background. Undefined while they are loading. */
  pixels: ArrayLike<number> | undefined;
  /** The text alternative. Without one the image is decorative. */
  label?: string;
  color?: Color;
}

/** One image in the dataset's shape. The custom property `--image-size` sets its longer side. */
export function PixelImage({ pixels, label, color = INK }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { height = 1, width = 1 } = imageShape.value ?? {};
  useLayoutEffect(() => {
    const image = new ImageData(width, height);
    if (pixels?.length === width * height)
      for (let index = 0; index < pixels.length; index++)
        image.data.set([...color, pixels[index] as number], 4 * index);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [pixels, width, height, color]);
  return (
    <canvas
      ref={canvas}
      class="pixel-image"
      width={width}
      height={height}
      {...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true })}
    />
  );
}

import { SelectField } from "../components/fields";
import type { DatasetSummary, ReadOptions } from "../generated/types";
import { t } from "../i18n/messages";

const MIN_SIDE = 3;

/** Every height and width whose product is `pixelCount`. */
function listShapes(pixelCount: number): string[] {
  const heights = Array.from({ length: pixelCount / MIN_SIDE }, (_, index) => index + 1);
  return heights
    .filter((height) => height >= MIN_SIDE && pixelCount % height === 0)
    .map((height) => `${height}x${pixelCount / height}`);
}

const formatShape = (shape: string) => shape.replace("x", " × ");

/** Sets or clears the image shape. It is absent if the number columns can't form an image. */
export function ImageShapeField(props: {
  data: DatasetSummary | undefined;
  reading: ReadOptions;
  onChange(reading: ReadOptions): void;
}) {
  const { image_shape: chosen = "", ...others } = props.reading;
  const current = props.data?.image_shape?.join("x");
  const numbers = props.data?.columns.filter(({ kind, role }) => kind === "number" && role !== "label") ?? [];
  // A pixel that never changes may have been left out, and an index may not have been.
  const counts = [numbers.filter(({ role }) => role === "feature").length, numbers.length];
  const shapes = new Set([current ?? "", chosen, ...counts.flatMap(listShapes)]);
  for (const other of ["", "none"]) shapes.delete(other);
  if (!shapes.size && !chosen) return null;
  const inferred = current ? formatShape(current) : t("images.shape_none");
  return (
    <SelectField
      label={t("images.shape")}
      value={chosen}
      options={[
        ["", chosen ? t("sheet.guess") : t("sheet.guessed", { value: inferred })],
        ["none", t("images.shape_none")],
        ...[...shapes].map((shape): [string, string] => [shape, formatShape(shape)]),
      ]}
      onChange={(shape) => props.onChange(shape ? { ...others, image_shape: shape } : others)}
    />
  );
}

/** The image of a row. The thumbnails of one render share a request, and are cached until the data changes. */
import { batch, computed, type Signal, signal } from "@preact/signals";
import type { ExperimentConfig } from "../generated/types";
import { t } from "../i18n/messages";
import { runOperation } from "../rpc/scheduler";
import { experimentConfig } from "../state/results";
import { imageShape } from "./imageShape";
import { PixelImage } from "./PixelImage";

class ThumbnailLoader {
  private readonly images = new Map<number, Signal<Uint8Array | undefined>>();
  private queuedRows: number[] = [];

  constructor(
    private readonly config: ExperimentConfig,
    private readonly inSecondFile: boolean,
  ) {}

  getPixels(row: number): Uint8Array | undefined {
    if (!this.images.has(row)) {
      this.images.set(row, signal());
      if (this.queuedRows.push(row) === 1) queueMicrotask(() => void this.loadQueuedRows());
    }
    return this.images.get(row)?.value;
  }

  private async loadQueuedRows(): Promise<void> {
    const { config, queuedRows: rows } = this;
    this.queuedRows = [];
    if (JSON.stringify(config) !== dataConfig.peek()) return;
    const { result } = await runOperation("images.get_thumbnails", {
      config,
      rows,
      in_second_file: this.inSecondFile,
    });
    const size = (result?.length ?? 0) / rows.length;
    batch(() => {
      for (const [index, row] of rows.entries()) {
        const image = this.images.get(row);
        if (image && result) image.value = result.subarray(index * size, (index + 1) * size);
        else this.images.delete(row);
      }
    });
  }
}

/** As JSON, so that a change of settings doesn't discard the cache. */
const dataConfig = computed(
  () => experimentConfig.value && JSON.stringify({ ...experimentConfig.value, settings: {} }),
);

const loaders = computed(() => {
  const config: ExperimentConfig | null = JSON.parse(dataConfig.value ?? "null");
  return config && { data: new ThumbnailLoader(config, false), second: new ThumbnailLoader(config, true) };
});

/** Renders nothing unless the rows are images, and a blank image while `row` is undefined. */
export function Thumbnail({
  row,
  inSecondFile = false,
}: {
  row: number | undefined;
  inSecondFile?: boolean;
}) {
  if (!imageShape.value) return null;
  if (row === undefined) return <PixelImage pixels={undefined} />;
  const pixels = loaders.value?.[inSecondFile ? "second" : "data"].getPixels(row);
  return <PixelImage pixels={pixels} label={t("images.row_image", { row })} />;
}

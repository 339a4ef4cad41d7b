import { computed } from "@preact/signals";
import { overviewQuery } from "../state/results";

/** Undefined unless the rows are images. */
export const imageShape = computed(() => {
  const [height, width] = overviewQuery.result.value?.image_shape ?? [];
  return height && width ? { height, width } : undefined;
});

import { imageShape } from "../../images/imageShape";
import { Thumbnail } from "../../images/Thumbnail";
import { createExperimentQuery } from "../../state/results";
import { isTestedInSecondFile } from "./queries";

const examplesQuery = createExperimentQuery("images.find_confusion_examples", () => ({}), { slow: true });

/** For image data, the first tested image in a cell of the confusion matrix. */
export function ConfusionExample({ truth, predicted }: { truth: number; predicted: number }) {
  if (!imageShape.value) return null;
  const { result, pending } = examplesQuery.status.value;
  const row = pending ? undefined : result?.[`${truth},${predicted}`];
  return <Thumbnail row={row} inSecondFile={isTestedInSecondFile.value} />;
}

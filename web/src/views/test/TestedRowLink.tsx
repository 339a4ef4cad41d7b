import { getRowName } from "../../i18n/messages";
import { Thumbnail } from "../../images/Thumbnail";
import { isHidden, updateState } from "../../state/store";
import { DECIDING_STEP } from "../explain/queries";
import { isTestedInSecondFile } from "./queries";

const NEAREST_STEP = 4;

/** A tested row's name, which opens its explanation. */
export function TestedRowLink({ row }: { row: { row: number; name: string; tie?: boolean } }) {
  const name = getRowName(row);
  const thumbnail = <Thumbnail row={row.row} inSecondFile={isTestedInSecondFile.value} />;
  if (isHidden("explain"))
    return (
      <>
        {thumbnail}
        {name}
      </>
    );
  const step = row.tie ? DECIDING_STEP : NEAREST_STEP;
  return (
    <>
      {thumbnail}
      <button
        type="button"
        class="link"
        title={name}
        onClick={() => updateState({ view: "explain", focus: { kind: "tested", row: row.row }, step })}
      >
        <span>{name}</span>
      </button>
    </>
  );
}

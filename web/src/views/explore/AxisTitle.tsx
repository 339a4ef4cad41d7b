/** An axis's title, which is a select if other columns are available. */
import { SelectField } from "../../components/fields";
import { formatMessage, t, translateName } from "../../i18n/messages";
import { overviewQuery } from "../../state/results";
import { updateState } from "../../state/store";
import type { Scene } from "./scene";

export function AxisTitle({ plot, axis }: { plot: Scene; axis: 0 | 1 }) {
  const { choices, axes, kind, color_scale } = plot.points;
  const [current, other] = axis ? [plot.yAxis, plot.xAxis] : [plot.xAxis, plot.yAxis];
  function selectColumn(column: number): void {
    const otherColumn = other.column === column ? current.column : other.column;
    updateState({ axes: axis ? [otherColumn, column] : [column, otherColumn] });
  }
  // A numeric target can be on the vertical axis, but never trades places with the horizontal one.
  const options = (overviewQuery.result.value?.columns ?? []).filter(({ number, role }) =>
    role === "label"
      ? axis && color_scale
      : choices.includes(number) && !(axis && kind === "line" && number === other.column),
  );
  const hasChoice = kind !== "map" && options.some(({ number }) => axes.every((a) => a.column !== number));
  return (
    <div class={axis ? "axis-name up" : "axis-name across"}>
      <span aria-hidden="true">{axis ? "↑" : "→"}</span>
      {hasChoice ? (
        <SelectField
          hideLabel
          label={t(axis ? "plot.up" : "plot.across")}
          value={String(current.column)}
          options={options.map((column) => [String(column.number), translateName(column.name)])}
          onChange={(column) => selectColumn(Number(column))}
        />
      ) : (
        <span>{formatMessage(current.title)}</span>
      )}
    </div>
  );
}

import "./test.css";
import { t } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { ConfusionExample } from "./ConfusionExample";
import { ConfusionList, type ConfusionProps } from "./ConfusionList";
import { getConfusionCount, hasManyClasses } from "./confusion";
import { Recall } from "./Recall";
import { getTestedClassName, TestedClass } from "./TestedClass";

const DENSE_THRESHOLD = 4;

/** Left and right move through nonzero cells in row-major order. Up and down stay within a column. */
function moveFocus(event: KeyboardEvent): void {
  const from = event.currentTarget as HTMLButtonElement;
  const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!move) return;
  event.preventDefault();
  const column = /Up|Down/.test(event.key) ? `[data-predicted="${from.dataset.predicted}"]` : "";
  const cells = [...(from.closest("table")?.querySelectorAll<HTMLElement>(`button${column}`) ?? [])];
  cells[cells.indexOf(from) + move]?.focus();
}

function PrecisionRow({ result }: ConfusionProps) {
  return (
    <tfoot>
      <tr>
        <th scope="row">
          <span class="confusion-axis">{t("test.precision")}</span>
        </th>
        {result.classes.map(({ label, precision }) => (
          <td key={label}>{precision === null ? "–" : formatPercent(precision)}</td>
        ))}
        <td />
      </tr>
    </tfoot>
  );
}

/** With many classes it is a list of confusions. Without `onSelect` it has no controls, as in print. */
export function ConfusionMatrix(props: ConfusionProps) {
  return hasManyClasses(props.result) ? <ConfusionList {...props} /> : <ConfusionGrid {...props} />;
}

function ConfusionGrid({ result, selection, onSelect }: ConfusionProps) {
  const labels = [...result.classes.keys()];
  const getName = (label: number) => getTestedClassName(result, label);
  const isSelected = (trueLabel: number, predicted: number) =>
    selection?.truth === trueLabel && selection.predicted === predicted;
  const nonzeroCells = labels.flatMap((trueLabel) =>
    labels
      .filter((predicted) => getConfusionCount(result, trueLabel, predicted))
      .map((predicted) => ({ truth: trueLabel, predicted })),
  );
  const tabStop = nonzeroCells.find((cell) => isSelected(cell.truth, cell.predicted)) ?? nonzeroCells[0];
  const dense = labels.length > DENSE_THRESHOLD;

  const cell = (trueLabel: number, predicted: number) => {
    const count = getConfusionCount(result, trueLabel, predicted);
    if (!count) return <td key={predicted}>0</td>;
    const intensity = Math.sqrt(count / (result.classes[trueLabel]?.support ?? 1));
    return (
      <td
        key={predicted}
        class={trueLabel === predicted ? "right" : "wrong"}
        style={{ "--depth": intensity }}
      >
        {onSelect ? (
          <button
            type="button"
            data-predicted={predicted}
            tabIndex={tabStop?.truth === trueLabel && tabStop.predicted === predicted ? 0 : -1}
            aria-pressed={isSelected(trueLabel, predicted)}
            aria-label={t("test.cell", { count, truth: getName(trueLabel), predicted: getName(predicted) })}
            onClick={() => onSelect({ truth: trueLabel, predicted })}
            onKeyDown={moveFocus}
          >
            <ConfusionExample truth={trueLabel} predicted={predicted} />
            {count}
          </button>
        ) : (
          count
        )}
      </td>
    );
  };

  return (
    <div
      class="confusion"
      style={{ "--class-count": labels.length }}
      data-dense={dense}
      data-upright={dense && labels.some((label) => getName(label).length > 2)}
    >
      <p class="confusion-axis">{t("test.predicted")} →</p>
      <div class="confusion-scroll">
        <table data-testid="confusion" aria-label={t("test.confusion_axes")}>
          <thead>
            <tr>
              <th scope="col">
                <span class="confusion-axis">{t("test.truth")} ↓</span>
              </th>
              {labels.map((label) => (
                <th key={label} scope="col">
                  <TestedClass result={result} label={label} />
                </th>
              ))}
              <th scope="col" class="confusion-margin">
                <span class="confusion-axis">{t("test.recall")}</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {labels.map((trueLabel) => (
              <tr key={trueLabel}>
                <th scope="row">
                  <TestedClass result={result} label={trueLabel} />
                </th>
                {labels.map((predicted) => cell(trueLabel, predicted))}
                <td class="confusion-margin">
                  <Recall value={result.classes[trueLabel]?.recall} />
                </td>
              </tr>
            ))}
          </tbody>
          {result.auc !== null && <PrecisionRow result={result} />}
        </table>
      </div>
    </div>
  );
}

/** The most frequent confusions, for more classes than a confusion matrix can show. */
import "./test.css";
import { useMemo } from "preact/hooks";
import type { EvaluationSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { findErrorCells } from "./confusion";
import type { RowFilter } from "./queries";
import { Recall } from "./Recall";
import { getTestedClassName, TestedClass } from "./TestedClass";

const MAX_CONFUSIONS = 10;

export interface ConfusionProps {
  result: EvaluationSummary;
  selection?: RowFilter;
  onSelect?(cell: RowFilter): void;
}

export function ConfusionList({ result, selection, onSelect }: ConfusionProps) {
  const errorCells = useMemo(() => findErrorCells(result), [result]);
  const getName = (label: number) => getTestedClassName(result, label);
  if (!errorCells.length) return <p>{t("test.no_mistakes")}</p>;
  return (
    <table class="class-scores" data-testid="confusion-list">
      <thead>
        <tr>
          <th scope="col">{t("test.truth")}</th>
          <th scope="col">{t("test.predicted")}</th>
          <th scope="col" class="number">
            {t("test.rows")}
          </th>
          <th scope="col" class="number">
            {t("test.recall")}
          </th>
        </tr>
      </thead>
      <tbody>
        {errorCells.slice(0, MAX_CONFUSIONS).map(({ truth, predicted, count }) => (
          <tr key={`${truth} ${predicted}`}>
            <th scope="row">
              <TestedClass result={result} label={truth} />
            </th>
            <td>
              <TestedClass result={result} label={predicted} />
            </td>
            <td class="number">
              {onSelect ? (
                <button
                  type="button"
                  class="small"
                  aria-pressed={selection?.truth === truth && selection.predicted === predicted}
                  aria-label={t("test.cell", { count, truth: getName(truth), predicted: getName(predicted) })}
                  onClick={() => onSelect({ truth, predicted })}
                >
                  {count}
                </button>
              ) : (
                count
              )}
            </td>
            <td class="number">
              <Recall value={result.classes[truth]?.recall} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

import "./test.css";
import { useState } from "preact/hooks";
import { Pager } from "../../components/Pager";
import type { EvaluationSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { countPredictions, getConfusionCount } from "./confusion";
import type { RowFilter } from "./queries";
import { getTestedClassName, TestedClass } from "./TestedClass";

const PAGE_SIZE = 10;

function Ratio({ value, formula }: { value: number | null; formula: string }) {
  return (
    <td class="number">
      {value === null ? "–" : formatPercent(value)}
      {value !== null && <small>{formula}</small>}
    </td>
  );
}

/** Without `onSelect` it lists every class and has no controls, as in print. */
export function ClassTable({
  result,
  onSelect,
}: {
  result: EvaluationSummary;
  onSelect?(rows: RowFilter): void;
}) {
  const [requestedPage, setPage] = useState(1);
  const size = onSelect ? PAGE_SIZE : result.classes.length;
  const pages = Math.ceil(result.classes.length / size);
  const page = Math.min(requestedPage, pages);
  return (
    <div>
      <table class="class-scores" data-testid="class-scores">
        <thead>
          <tr>
            <th scope="col">{t("page.class")}</th>
            {(["tested", "recall", "precision", "f1"] as const).map((name) => (
              <th key={name} scope="col" class="number">
                {t(`test.${name}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...result.classes.entries()].slice((page - 1) * size, page * size).map(([label, scores]) => {
            const [truePositives, predictedCount] = [
              getConfusionCount(result, label, label),
              countPredictions(result, label),
            ];
            const { support } = scores;
            return (
              <tr key={label}>
                <th scope="row">
                  <TestedClass result={result} label={label} />
                </th>
                <td class="number">
                  {onSelect && support ? (
                    <button
                      type="button"
                      class="small"
                      aria-label={t("test.rows_of_class", {
                        count: support,
                        truth: getTestedClassName(result, label),
                      })}
                      onClick={() => onSelect({ truth: label, predicted: null })}
                    >
                      {support}
                    </button>
                  ) : (
                    support
                  )}
                </td>
                <Ratio value={scores.recall} formula={`${truePositives}/${support}`} />
                <Ratio value={scores.precision} formula={`${truePositives}/${predictedCount}`} />
                <Ratio value={scores.f1} formula={`${2 * truePositives}/${support + predictedCount}`} />
              </tr>
            );
          })}
        </tbody>
      </table>
      <Pager page={page} pages={pages} onChange={setPage} />
    </div>
  );
}

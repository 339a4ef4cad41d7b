/** The test rows that match the row filter, each linked to its explanation. */

import { useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import { Pager } from "../../components/Pager";
import type { EvaluationSummary, TestedRows } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { isHidden } from "../../state/store";
import { ALL_ERRORS, setRowFilter, testedRowsQuery } from "./queries";
import { getTestedClassName, TestedClass } from "./TestedClass";
import { TestedRowLink } from "./TestedRowLink";

function formatTitle(result: EvaluationSummary, { truth: trueLabel, predicted, paging }: TestedRows): string {
  const count = paging.total;
  if (trueLabel === null) return t(count ? "test.mistakes" : "test.no_mistakes", { count });
  const values = { count, truth: getTestedClassName(result, trueLabel) };
  if (predicted === null) return t("test.rows_of_class", values);
  return t("test.cell", { ...values, predicted: getTestedClassName(result, predicted) });
}

function Rows({ result, rowPage }: { result: EvaluationSummary; rowPage: TestedRows }) {
  return (
    <table class="tested-rows" data-testid="tested-rows">
      <thead>
        <tr>
          <th scope="col">{t("test.row")}</th>
          <th scope="col">{t("test.truth")}</th>
          <th scope="col">{t("test.predicted")}</th>
          <th scope="col" class="number">
            {t("test.share")}
          </th>
        </tr>
      </thead>
      <tbody>
        {rowPage.rows.map((row) => (
          <tr key={row.row}>
            <th scope="row">
              <TestedRowLink row={row} />
            </th>
            <td>
              <TestedClass result={result} label={row.truth} />
            </td>
            <td>
              <TestedClass result={result} label={row.predicted} />
            </td>
            <td class="number">
              {formatPercent(row.share)} {row.tie && <span class="badge">{t("page.tie")}</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RowList({ result }: { result: EvaluationSummary }) {
  const headingRef = useRef<HTMLHeadingElement>(null);
  const showAllErrors = () => {
    headingRef.current?.focus();
    setRowFilter(ALL_ERRORS);
  };
  return (
    <Await query={testedRowsQuery}>
      {(rowPage) => (
        <div class="stack">
          <div class="heading-row">
            <h2 aria-live="polite" tabIndex={-1} ref={headingRef}>
              {formatTitle(result, rowPage)}
            </h2>
            {rowPage.truth !== null && (
              <button type="button" class="link" onClick={showAllErrors}>
                {t("test.all_mistakes")}
              </button>
            )}
          </div>
          {rowPage.rows.length > 0 && <Rows result={result} rowPage={rowPage} />}
          <div class="heading-row">
            <Pager {...rowPage.paging} onChange={(page) => setRowFilter(rowPage, page)} />
            {!isHidden("explain") && (
              <p class="small-print">{t(rowPage.rows.length ? "test.row_hint" : "test.cell_hint")}</p>
            )}
          </div>
        </div>
      )}
    </Await>
  );
}

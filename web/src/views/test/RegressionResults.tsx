/** Predicted against actual values, and the rows with the largest errors. */
import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import { Pager } from "../../components/Pager";
import type { RegressionSummary, ResidualRow } from "../../generated/types";
import { t } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { formatResidual } from "./errorFormat";
import { Metrics } from "./Metrics";
import { listRegressionMetrics } from "./metricDefinitions";
import { PredictedAgainstActualChart } from "./PredictedAgainstActualChart";
import { ALL_ERRORS, largestErrorsQuery, predictedAgainstActualQuery, setRowFilter } from "./queries";
import { TestedRowLink } from "./TestedRowLink";
import { TestedRowsExport } from "./TestedRowsExport";

function ResidualTable({ rows }: { rows: ResidualRow[] }) {
  return (
    <table class="tested-rows" data-testid="largest-errors">
      <thead>
        <tr>
          <th scope="col">{t("test.row")}</th>
          {(["actual", "predicted_value", "residual"] as const).map((name) => (
            <th key={name} scope="col" class="number">
              {t(`test.${name}`)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.row}>
            <th scope="row">
              <TestedRowLink row={row} />
            </th>
            <td class="number">{formatNumber(row.actual)}</td>
            <td class="number">{formatNumber(row.predicted)}</td>
            <td class="number">
              <b>{formatResidual(row.predicted - row.actual)}</b>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RegressionResults({ result }: { result: RegressionSummary }) {
  return (
    <div class="test-pair">
      <section class="card stack" aria-labelledby="scatter-title">
        <h2 id="scatter-title">{t("test.scatter")}</h2>
        <Await query={predictedAgainstActualQuery}>
          {(points) => <PredictedAgainstActualChart points={points} />}
        </Await>
        <Notes notes={result.notes} />
        <details class="test-details">
          <summary>{t("test.regression_formulas")}</summary>
          <Metrics metrics={listRegressionMetrics(result)} />
        </details>
      </section>
      <section class="card stack" aria-labelledby="residuals-title">
        <h2 id="residuals-title">{t("test.largest_errors")}</h2>
        <Await query={largestErrorsQuery}>
          {({ rows, paging }) => (
            <>
              <ResidualTable rows={rows} />
              <Pager {...paging} onChange={(page) => setRowFilter(ALL_ERRORS, page)} />
            </>
          )}
        </Await>
        <TestedRowsExport />
      </section>
    </div>
  );
}

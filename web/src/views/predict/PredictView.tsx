/** The Predict view: batch predictions, followed by the choice of rows to predict. */
import "./predict.css";
import { Await } from "../../components/Await";
import { overviewQuery } from "../../state/results";
import { IgnoreColumnsButton } from "./IgnoreColumnsButton";
import { summaryQuery } from "./listing";
import { Results } from "./Results";
import { RowsToPredict } from "./RowsToPredict";
import { secondFile } from "./secondFile";

function ResultsCard() {
  const { error } = summaryQuery.status.value;
  return (
    <section class="card stack" id="predict-results" tabIndex={-1}>
      <Await query={summaryQuery}>{(summary) => <Results summary={summary} />}</Await>
      {error && <IgnoreColumnsButton notes={[error]} />}
    </section>
  );
}

export function PredictView() {
  return (
    <div class="stack">
      {Boolean(secondFile.value ?? overviewQuery.result.value?.unlabeled) && <ResultsCard />}
      <RowsToPredict />
    </div>
  );
}

/** The Test view: where the errors are, and the effects of k and scaling. */
import "./test.css";
import { useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import type { EvaluationSummary } from "../../generated/types";
import { errorQuery, evaluationQuery, isRegression, regressionQuery } from "../../state/results";
import { ConfusionCard } from "./ConfusionCard";
import { CurveCard } from "./CurveCard";
import { hasManyClasses } from "./confusion";
import { type RowFilter, rowFilter, setRowFilter } from "./queries";
import { RankingCard } from "./RankingCard";
import { RegressionResults } from "./RegressionResults";
import { RowList } from "./RowList";
import { ScalingCard } from "./ScalingCard";
import { TestedRowsExport } from "./TestedRowsExport";

const CLASSES_IN_HALF_WIDTH = 10;

function ClassificationResults({ result }: { result: EvaluationSummary }) {
  const listRef = useRef<HTMLDivElement>(null);
  const showRows = (rows: RowFilter) => {
    setRowFilter(rows);
    listRef.current?.scrollIntoView({ block: "nearest" });
  };
  const hasRanking = result.auc !== null;
  const isWide = result.classes.length > CLASSES_IN_HALF_WIDTH && !hasManyClasses(result);
  return (
    <div class="test-pair" data-wide={isWide}>
      <ConfusionCard result={result} selection={rowFilter.value} onSelect={showRows} />
      {hasRanking && <RankingCard result={result} />}
      <div class="card stack test-rows" ref={listRef}>
        <RowList result={result} />
        <TestedRowsExport />
      </div>
    </div>
  );
}

export function TestView() {
  const hasResult = Boolean(errorQuery.result.value);
  return (
    <div class="stack test-view">
      <div class={hasResult ? undefined : "card"}>
        {isRegression.value ? (
          <Await query={regressionQuery}>{(result) => <RegressionResults result={result} />}</Await>
        ) : (
          <Await query={evaluationQuery}>{(result) => <ClassificationResults result={result} />}</Await>
        )}
      </div>
      <CurveCard />
      {hasResult && <ScalingCard />}
    </div>
  );
}

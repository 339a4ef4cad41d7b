/** The printed report: data, settings and results. */

import type { ComponentChildren } from "preact";
import { ClassTag } from "../components/ClassTag";
import { ErrorFigure, getErrorTitle, SplitNote } from "../components/ErrorEstimate";
import { Notes } from "../components/Notes";
import { formatSplit, isShuffled } from "../controls/splits";
import type {
  CasePrediction,
  EvaluationSummary,
  RegressionSummary,
  ResolvedSettings,
} from "../generated/types";
import {
  formatMessage,
  getPredictionTitle,
  getRowName,
  type MessageCode,
  t,
  translateName,
} from "../i18n/messages";
import { formatNumber, formatPercent } from "../i18n/numbers";
import type { Query } from "../rpc/query";
import { errorQuery, hasData, overviewQuery, predictionQuery, settingsQuery } from "../state/results";
import { language, source, state } from "../state/store";
import { NeighborRows } from "../views/explore/NeighborTable";
import { ClassTable } from "../views/test/ClassTable";
import { ConfusionMatrix } from "../views/test/ConfusionMatrix";
import { CurveChart } from "../views/test/CurveChart";
import { PredictedAgainstActualChart } from "../views/test/PredictedAgainstActualChart";
import { predictedAgainstActualQuery, rankingQuery, validationCurveQuery } from "../views/test/queries";
import { RankingFigures } from "../views/test/RankingCard";
import { DataSection } from "./DataSection";
import { PrintPlot } from "./PrintPlot";

const MAX_LISTED_NEIGHBORS = 30;

function SettingsSection({ settings }: { settings: ResolvedSettings }) {
  const testFile = settings.split === "test" && state.value.second?.file.name;
  const entries: [MessageCode, string | number | false][] = [
    ["settings.k_title", settings.k],
    ["settings.metric", t(`settings.metric_${settings.metric}`)],
    ["settings.p", settings.metric === "minkowski" && settings.p],
    ["settings.scale", t(`settings.scale_${settings.scale}`)],
    ["settings.weights", t(`settings.weights_${settings.weights}`)],
    ["settings.split", testFile || formatSplit(settings.split)],
    ["settings.seed", isShuffled(settings.split) && settings.seed],
    ["settings.looking_for", settings.positive !== null && translateName(settings.positive)],
    ["settings.threshold", settings.threshold !== null && formatPercent(settings.threshold)],
  ];
  return (
    <>
      <dl class="report-settings">
        {entries
          .filter(([, value]) => value !== false)
          .map(([code, value]) => (
            <div key={code}>
              <dt>{t(code)}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      <Notes notes={settings.notes} />
    </>
  );
}

function PredictionSection({ result }: { result: CasePrediction }) {
  const { label, value } = result;
  if (label === null && value === null) return <p class="refusal">{formatMessage(result.summary)}</p>;
  const listed = result.neighbors.slice(0, MAX_LISTED_NEIGHBORS);
  return (
    <>
      <p class="report-result">
        <strong>{label === null ? formatNumber(value as number) : <ClassTag label={label} />}</strong>{" "}
        {formatMessage(result.summary)}
      </p>
      {result.threshold_note && <p>{formatMessage(result.threshold_note)}</p>}
      {label !== null && (
        <p class="report-classes">
          <span>{t("plot.votes")}</span>
          {result.class_votes.map(({ label, votes, share }) => (
            <span key={label}>
              <ClassTag label={label} /> <b>{formatNumber(votes, 3)}</b> ({formatPercent(share)})
            </span>
          ))}
        </p>
      )}
      <Notes notes={result.notes} />
      <NeighborRows class="report-rows" neighbors={listed} name={getRowName} />
      {listed.length < result.k && (
        <p class="small-print">{t("plot.listed", { count: listed.length, k: result.k })}</p>
      )}
    </>
  );
}

function EvaluationSection({ result }: { result: EvaluationSummary | RegressionSummary }) {
  return (
    <>
      <div class="report-whole">
        <ErrorFigure result={result} />
        <p>{formatMessage(result.verdict)}</p>
        <SplitNote result={result} />
      </div>
      <Notes notes={[...result.warnings.map(({ message }) => message), ...result.notes]} />
      {"classes" in result ? <ClassScores result={result} /> : <RegressionChart />}
    </>
  );
}

function RegressionChart() {
  return (
    <div class="report-whole">
      <h3>{t("test.scatter")}</h3>
      <CompletedResult query={predictedAgainstActualQuery}>
        {(points) => <PredictedAgainstActualChart points={points} />}
      </CompletedResult>
    </div>
  );
}

function ClassScores({ result }: { result: EvaluationSummary }) {
  return (
    <>
      <div class="report-whole">
        <h3>{t("test.confusion")}</h3>
        <ConfusionMatrix result={result} />
      </div>
      <div class="report-whole">
        <h3>{t("test.per_class")}</h3>
        <ClassTable result={result} />
        <p class="small-print">{t("test.per_class_meaning")}</p>
      </div>
      {result.auc !== null && (
        <div class="report-whole">
          <h3>{t("ranking.title")}</h3>
          <CompletedResult query={rankingQuery}>
            {(ranking) => <RankingFigures ranking={ranking} result={result} />}
          </CompletedResult>
        </div>
      )}
    </>
  );
}

function CurveSection() {
  const k = settingsQuery.result.value?.k;
  if (!k) return null;
  return (
    <section class="report-whole">
      <h2>{t("test.curve")}</h2>
      <CompletedResult query={validationCurveQuery}>
        {(curve) => <CurveChart curve={curve} k={k} />}
      </CompletedResult>
    </section>
  );
}

export function ReportContent() {
  if (!hasData.value) return null;
  const { file, sample } = source.value;
  const date = new Date().toLocaleDateString(language.value, { dateStyle: "long" });
  return (
    <>
      <h1>{t("report.title", { name: file?.name ?? t(`samples.${sample}` as MessageCode) })}</h1>
      <p class="small-print">{t("report.made", { date })}</p>
      <section>
        <h2>{t("report.data")}</h2>
        <CompletedResult query={overviewQuery}>{(data) => <DataSection data={data} />}</CompletedResult>
      </section>
      <section class="report-whole">
        <h2>{t("settings.title")}</h2>
        <CompletedResult query={settingsQuery}>
          {(settings) => <SettingsSection settings={settings} />}
        </CompletedResult>
      </section>
      <section>
        <h2>{getPredictionTitle(predictionQuery.result.value)}</h2>
        <CompletedResult query={predictionQuery}>
          {(result) => (
            <>
              <PredictionSection result={result} />
              <PrintPlot />
            </>
          )}
        </CompletedResult>
      </section>
      <section>
        <h2>{getErrorTitle()}</h2>
        <CompletedResult query={errorQuery}>
          {(result) => <EvaluationSection result={result} />}
        </CompletedResult>
      </section>
      <CurveSection />
    </>
  );
}

/** Renders only an up-to-date result, because a printout cannot be updated when a pending one arrives. */
function CompletedResult<Result>(props: {
  query: Query<Result>;
  children(result: Result): ComponentChildren;
}) {
  const { result, error, pending } = props.query.status.value;
  if (!pending && result !== undefined) return <>{props.children(result)}</>;
  return <p class="refusal">{error && !pending ? formatMessage(error) : t("report.unfinished")}</p>;
}

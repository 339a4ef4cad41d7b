/** How well the vote share ranks the positive class, and the choice of a threshold. */
import { useMemo, useState } from "preact/hooks";
import { Await } from "../../components/Await";
import type { EvaluationSummary, RankingSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";
import { isHidden } from "../../state/store";
import { rankingQuery, selectThreshold } from "./queries";
import { describeCounts, RankingChart } from "./RankingChart";
import { CURVE_KINDS, type CurveKind, getPredictedCounts } from "./rankingCurves";
import { ThresholdForm } from "./ThresholdForm";

interface Props {
  ranking: RankingSummary;
  result: EvaluationSummary;
}

function describeRanking({ label, top_fraction, top_recall }: RankingSummary): string {
  return t("ranking.upshot", {
    top: formatPercent(top_fraction),
    recall: `${Math.round(100 * top_recall)}%`,
    label: translateName(label),
    lift: formatNumber(top_recall / top_fraction, 2),
  });
}

function formatCurveTitle(kind: CurveKind, { auc }: RankingSummary): string {
  return kind === "roc" ? t("ranking.roc_with_auc", { auc: auc.toFixed(2) }) : t(`ranking.curve_${kind}`);
}

/** The upshot and all three curves, without controls. */
export function RankingFigures({ ranking, result }: Props) {
  const counts = getPredictedCounts(result, ranking.label);
  return (
    <>
      <p>{describeRanking(ranking)}</p>
      <p>{describeCounts(ranking, counts)}</p>
      <div class="ranking-figures">
        {CURVE_KINDS.map((kind) => (
          <figure key={kind}>
            <figcaption class="small-print">{formatCurveTitle(kind, ranking)}</figcaption>
            <RankingChart kind={kind} ranking={ranking} counts={counts} />
          </figure>
        ))}
      </div>
    </>
  );
}

function RankingControls({ ranking, result }: Props) {
  const [kind, setKind] = useState<CurveKind>("gains");
  const counts = useMemo(() => getPredictedCounts(result, ranking.label), [result, ranking.label]);
  const isAdjustable = !isHidden("settings");
  return (
    <div class="stack ranking-controls">
      <h2 data-testid="ranking-upshot">{describeRanking(ranking)}</h2>
      <div class="button-row">
        {CURVE_KINDS.map((name) => (
          <button
            key={name}
            type="button"
            class="small"
            aria-pressed={name === kind}
            onClick={() => setKind(name)}
          >
            {formatCurveTitle(name, ranking)}
          </button>
        ))}
      </div>
      <RankingChart
        kind={kind}
        ranking={ranking}
        counts={counts}
        onSelect={isAdjustable ? selectThreshold : undefined}
      />
      <p class="small-print">
        <span data-testid="ranking-reading">{describeCounts(ranking, counts)}</span>{" "}
        {isAdjustable && t("ranking.drag_hint")} {t("ranking.chance_hint")}
      </p>
      {isAdjustable && <ThresholdForm ranking={ranking} />}
    </div>
  );
}

export function RankingCard({ result }: { result: EvaluationSummary }) {
  return (
    <section class="card" aria-label={t("ranking.title")}>
      <Await query={rankingQuery}>{(ranking) => <RankingControls ranking={ranking} result={result} />}</Await>
    </section>
  );
}

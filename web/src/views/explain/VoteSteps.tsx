/** Count the votes, and decide. */
import { getClassColor } from "../../charts/marks";
import { ClassTag } from "../../components/ClassTag";
import type { ClassCount, ClassVotes, Explanation, ThresholdTest, VoterGroup } from "../../generated/types";
import { formatMessage, getClassName, t } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";
import { Bar, CollapsibleList } from "./components";
import { formatPreciseDistance } from "./formatting";

const MAX_EXPANDED_VOTES = 6;
const TIE_RULES = ["nearest", "larger", "first"] as const;

function formatGroupSum({ rows, membership, distance }: VoterGroup, isDistanceWeighted: boolean): string {
  const vote = isDistanceWeighted
    ? `${formatNumber(membership)}/${formatPreciseDistance(distance)}`
    : formatNumber(membership);
  return rows <= MAX_EXPANDED_VOTES ? Array(rows).fill(vote).join(" + ") : `${rows} × ${vote}`;
}

function getClassCounts(result: Explanation): (ClassCount & ClassVotes)[] {
  return result.counts.map((count, index) => ({
    ...count,
    ...(result.prediction.class_votes[index] as ClassVotes),
  }));
}

export function CountStep({ result }: { result: Explanation }) {
  const isDistanceWeighted = result.weights === "distance" && !result.exact_match;
  return (
    <>
      <p>{t("explain.count")}</p>
      <CollapsibleList class="why-counts" items={getClassCounts(result)}>
        {({ label, groups, omitted, votes, share }) => {
          const terms = groups.map((group) => formatGroupSum(group, isDistanceWeighted));
          if (omitted) terms.push(t("explain.further_votes", { count: omitted }));
          const sum = terms.join(" + ");
          return (
            <li key={label}>
              <ClassTag label={label} />
              <Bar fraction={share} color={getClassColor(label)} />
              <p class="formula">
                {sum && sum !== formatNumber(votes) && `${sum} = `}
                <b>{formatNumber(votes)}</b>
              </p>
              <p class="formula">
                {formatNumber(votes)} ÷ {formatNumber(result.total_votes)} = <b>{formatPercent(share)}</b>
              </p>
            </li>
          );
        }}
      </CollapsibleList>
    </>
  );
}

/** The tie-breaking rules in order, up to the one that decided. */
function TieBreak({ result }: { result: Explanation }) {
  const leaders = getClassCounts(result).filter((count) => count.leads);
  const tiedLeaders = leaders.filter((count) => count.nearest_leader);
  const evidence = {
    nearest: [...leaders]
      .sort((a, b) => a.nearest - b.nearest)
      .map((count) => ({ ...count, value: formatPreciseDistance(count.nearest) })),
    larger: tiedLeaders.map((count) => ({ ...count, value: formatNumber(count.size) })),
    first: tiedLeaders
      .filter((count) => count.size === tiedLeaders[0]?.size)
      .map((count) => ({ ...count, value: "" })),
  };
  const decidingRule = result.prediction.tie_rule;
  return (
    <ol class="why-ties" data-testid="tie-break">
      {TIE_RULES.map((rule, index) => {
        const outcome =
          index + 1 < decidingRule ? "level" : index + 1 === decidingRule ? "settles" : "unneeded";
        return (
          <li key={rule} data-outcome={outcome}>
            <p>
              {t(`explain.rule_${rule}`)} <b>{t(`explain.rule_${outcome}`)}</b>
            </p>
            {outcome !== "unneeded" && (
              <CollapsibleList class="why-evidence" items={evidence[rule]}>
                {({ label, value }) => (
                  <li key={label}>
                    <ClassTag label={label} /> <span class="formula">{value}</span>
                  </li>
                )}
              </CollapsibleList>
            )}
          </li>
        );
      })}
    </ol>
  );
}

/** The positive class's share, as a bar with the threshold marked on it. */
function ThresholdComparison({ test }: { test: ThresholdTest }) {
  const { label, score, threshold, is_reached } = test;
  // More digits where rounding would make a missed threshold look reached.
  const digits = !is_reached && formatPercent(score) === formatPercent(threshold) ? 10 : 3;
  const [share, minimum] = [score, threshold].map((fraction) => `${formatNumber(100 * fraction, digits)}%`);
  return (
    <div class="stack" data-testid="threshold">
      <p>{t("explain.threshold", { label: getClassName(label), threshold: minimum })}</p>
      <div class="why-threshold">
        <Bar fraction={score} color={getClassColor(label)} />
        <span style={{ left: `${100 * threshold}%` }} />
      </div>
      <p>
        <b class="formula">
          {share} {is_reached ? "≥" : "<"} {minimum}
        </b>{" "}
        {t(is_reached ? "explain.threshold_reached" : "explain.threshold_missed", {
          label: getClassName(label),
        })}
      </p>
    </div>
  );
}

export function DecideStep({ result }: { result: Explanation }) {
  const { tie_rule, summary } = result.prediction;
  const label = result.prediction.label as number;
  const leaders = getClassCounts(result).filter((count) => count.leads);
  const votes = Number((leaders[0]?.votes ?? 0).toPrecision(4));
  return (
    <>
      {result.threshold && <ThresholdComparison test={result.threshold} />}
      {tie_rule > 0 && <p>{t("explain.decide_tie", { count: leaders.length, votes })}</p>}
      {!tie_rule && !result.threshold && (
        <p>{t("explain.decide", { label: getClassName(label), votes: formatMessage(summary) })}</p>
      )}
      {tie_rule > 0 && <TieBreak result={result} />}
      <p class="why-verdict" data-testid="verdict">
        <span class="small-print">{t("explain.verdict")}</span> <ClassTag label={label} />
      </p>
      <p class="small-print">{t("explain.not_probability")}</p>
    </>
  );
}

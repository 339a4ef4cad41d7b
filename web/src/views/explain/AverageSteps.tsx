/** Regression: add up the neighbors' weighted targets, and divide by their total weight. */
import type { Average, Explanation } from "../../generated/types";
import { getRowName, t } from "../../i18n/messages";
import { CollapsibleList } from "./components";
import { DATA_DIGITS, formatSigned } from "./formatting";

const SUM_DIGITS = 6;

export function SumStep({ result }: { result: Explanation }) {
  const { terms, omitted, omitted_sum, weighted_sum } = result.average as Average;
  const isWeighted = terms.some((term) => term.vote !== 1) || result.boundary_tie !== null;
  return (
    <>
      <p>{t(isWeighted ? "explain.sum_weighted" : "explain.sum")}</p>
      <div class="why-sum" data-testid="sum">
        <CollapsibleList class="why-sum-terms" items={terms}>
          {(term) => (
            <li key={term.row}>
              <span>{getRowName(term)}</span>
              <span class="formula">
                {formatSigned(term.target, DATA_DIGITS)}
                {isWeighted &&
                  ` × ${formatSigned(term.vote, SUM_DIGITS)} = ${formatSigned(term.product, SUM_DIGITS)}`}
              </span>
            </li>
          )}
        </CollapsibleList>
        {omitted > 0 && (
          <p>
            <span>{t("explain.further_votes", { count: omitted })}</span>
            <span class="formula">{formatSigned(omitted_sum, SUM_DIGITS)}</span>
          </p>
        )}
        <p>
          <b>{t("explain.total")}</b>
          <b class="formula">{formatSigned(weighted_sum, isWeighted ? SUM_DIGITS : DATA_DIGITS)}</b>
        </p>
      </div>
    </>
  );
}

export function AverageStep({ result }: { result: Explanation }) {
  const { value, spread } = result.prediction;
  const { weighted_sum } = result.average as Average;
  const mean = formatSigned(value, SUM_DIGITS);
  return (
    <>
      <p>{t(result.weights === "uniform" ? "explain.average" : "explain.average_weighted")}</p>
      <p class="formula why-total" data-testid="average">
        {formatSigned(weighted_sum, SUM_DIGITS)} ÷ {formatSigned(result.total_votes, SUM_DIGITS)} ={" "}
        <b>{mean}</b>
      </p>
      <p class="why-verdict" data-testid="verdict">
        <span class="small-print">{t("explain.verdict")}</span> <strong>{mean}</strong>
      </p>
      <p class="small-print">{t("explain.spread", { spread: formatSigned(spread, 3) })}</p>
    </>
  );
}

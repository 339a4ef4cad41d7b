/** The term-by-term calculation of one distance. */

import type { DistanceTerm, Explanation, ScaledColumn } from "../../generated/types";
import { getRowName, t, translateName } from "../../i18n/messages";
import { ImageDifference } from "../../images/ImageDifference";
import { Bar, CollapsibleList, sortLongList } from "./components";
import {
  DATA_DIGITS,
  describeMissingCell,
  formatCloseSubtraction,
  formatPreciseDistance,
  formatScaledCell,
  formatShare,
  formatSigned,
  formatSubtraction,
  usesOriginalUnits,
} from "./formatting";

const MAX_EXPANDED_TERMS = 6;

function DifferenceTerm({
  term,
  column,
  result,
}: {
  term: DistanceTerm;
  column: ScaledColumn;
  result: Explanation;
}) {
  const { metric } = result;
  const power = metric === "minkowski" ? result.p : metric === "euclidean" || metric === "cosine" ? 2 : null;
  const exponent = power !== null && <sup>{formatSigned(power)}</sup>;
  const digits = usesOriginalUnits(result) ? 6 : 4;
  const formattedDifference = formatSigned(term.difference, digits);
  const raised = <b>{formatSigned(term.raised, digits)}</b>;
  if (!column.is_used) return <b>0</b>;
  const [a, b] = [column.cell.coordinate, term.cell.coordinate];
  const difference = usesOriginalUnits(result)
    ? formatSubtraction(a, b, DATA_DIGITS)
    : formatCloseSubtraction(a, b, digits);
  return (
    <>
      {term.cell.number === null ? (
        `${formatScaledCell(column.cell)} ${term.difference ? "≠" : "="} ${formatScaledCell(term.cell)} → `
      ) : (
        <>
          {power === 2 ? `(${difference})` : `|${difference}|`}
          {exponent} ={" "}
        </>
      )}
      {exponent && (
        <>
          {formattedDifference}
          {exponent} ={" "}
        </>
      )}
      {raised}
    </>
  );
}

function TermAggregation({ result }: { result: Explanation }) {
  const { terms, total } = result.breakdown;
  const digits = usesOriginalUnits(result) ? 6 : 4;
  const parts =
    terms.length <= MAX_EXPANDED_TERMS ? terms.map((term) => formatSigned(term.raised, digits)) : null;
  const sum = parts?.join(" + ") ?? t("explain.sum_of_terms", { count: terms.length });
  const formattedTotal = formatSigned(total, digits);
  const root = <sup>1/{formatSigned(result.p)}</sup>;
  switch (result.metric) {
    case "euclidean":
      return `√(${sum}) = √${formattedTotal}`;
    case "manhattan":
      return sum;
    case "chebyshev":
      return `max(${parts?.join(", ") ?? t("explain.terms", { count: terms.length })})`;
    case "cosine":
      return `(${sum}) ÷ 2 = ${formattedTotal} ÷ 2`;
    case "minkowski":
      return (
        <>
          ({sum}){root} = {formattedTotal}
          {root}
        </>
      );
  }
}

export function DistanceCalculation({ result }: { result: Explanation }) {
  const { terms, distance, has_zero_vector } = result.breakdown;
  const lines = terms.map((term, index) => ({ ...term, column: result.columns[index] as ScaledColumn }));
  const isRescaled = ({ column, cell }: (typeof lines)[number]) =>
    cell.number !== null &&
    column.is_used &&
    (!usesOriginalUnits(result) || column.weight !== 1 || cell.category !== null);
  return (
    <section class="why-working" data-testid="arithmetic" aria-labelledby="why-working-title">
      <h4 id="why-working-title" aria-live="polite">
        {t("explain.distance_to", { name: getRowName(result.opened) })}
      </h4>
      {result.images && <ImageDifference images={result.images} name={getRowName(result.opened)} />}
      {has_zero_vector ? (
        <p>{t("explain.directionless")}</p>
      ) : result.images ? (
        <p class="formula why-total">
          {t("page.distance")} = <b>{formatPreciseDistance(distance)}</b>
        </p>
      ) : (
        <>
          <CollapsibleList class="why-terms" items={sortLongList(lines, (line) => line.share)}>
            {(line) => (
              <li>
                <span>{translateName(line.column.name)}</span>
                <span class="why-term-share">
                  <Bar fraction={line.share} />
                  {formatShare(line.share)}
                </span>
                {isRescaled(line) && (
                  <p class="small-print">
                    {t("explain.before_scaling", {
                      a: formatScaledCell(line.column.cell),
                      b: formatScaledCell(line.cell),
                    })}
                  </p>
                )}
                {line.column.is_used && (line.cell.missing || line.column.cell.missing) && (
                  <p class="small-print">
                    {describeMissingCell(line.cell) || describeMissingCell(line.column.cell)}
                  </p>
                )}
                <p class="formula">
                  <DifferenceTerm term={line} column={line.column} result={result} />
                </p>
              </li>
            )}
          </CollapsibleList>
          <p class="formula why-total">
            <TermAggregation result={result} /> = <b>{formatPreciseDistance(distance)}</b>
          </p>
        </>
      )}
    </section>
  );
}

import type { Explanation, ScaledColumn } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { PixelImage } from "../../images/PixelImage";
import { CollapsibleList, sortLongList } from "./components";
import {
  DATA_DIGITS,
  describeMissingCell,
  formatScaledCell,
  formatSigned,
  formatSubtraction,
  joinSentences,
} from "./formatting";

/** The left-hand side of the scaling formula, or "" if `value` is unchanged. */
function formatScalingFormula(column: ScaledColumn, value: number, scale: Explanation["scale"]): string {
  const { offset, spread, maximum, weight } = column;
  const weighting = weight === 1 ? "" : ` × ${formatSigned(weight)}`;
  if (scale === "none") return weighting && formatSigned(value, DATA_DIGITS) + weighting;
  if (scale !== "minmax")
    return `(${formatSubtraction(value, offset, DATA_DIGITS, 6)}) ÷ ${formatSigned(spread, 6)}${weighting}`;
  return `(${formatSubtraction(value, offset, DATA_DIGITS)}) ÷ (${formatSubtraction(maximum, offset, DATA_DIGITS)})${weighting}`;
}

function ScaledColumnItem({ column, result }: { column: ScaledColumn; result: Explanation }) {
  const { cell, is_used, weight } = column;
  const formula =
    is_used && cell.number !== null && formatScalingFormula(column, cell.rank ?? cell.number, result.scale);
  const digits = result.metric === "cosine" ? 6 : 4;
  const value = formatScaledCell(cell);
  return (
    <li>
      <span>{translateName(column.name)}</span>
      <div>
        {is_used && cell.missing && <p class="small-print">{describeMissingCell(cell)}</p>}
        {cell.number !== null && cell.category !== null && (
          <p class="small-print">
            {t(column.kind === "ordinal" ? "explain.ordinal" : "explain.date", {
              value,
              number: formatSigned(cell.number, DATA_DIGITS),
            })}
          </p>
        )}
        {is_used && cell.rank !== null && (
          <p class="small-print">
            {t("explain.ranked", { value, rank: formatSigned(cell.rank, DATA_DIGITS) })}
          </p>
        )}
        <p class="formula">
          {formula && `${formula} = `}
          <b>{formula ? formatSigned(cell.scaled, digits) : value}</b>
        </p>
        {is_used && result.metric === "cosine" && result.norm > 0 && (
          <p class="formula">
            {formatSigned(cell.scaled, digits)} ÷ {formatSigned(result.norm, digits)} ={" "}
            <b>{formatSigned(cell.coordinate, digits)}</b>
          </p>
        )}
        {!is_used && <p class="small-print">{t(weight ? "explain.constant" : "explain.weightless")}</p>}
        {is_used && cell.number === null && <p class="small-print">{t("explain.category", { weight })}</p>}
      </div>
    </li>
  );
}

export function ScaleStep({ result }: { result: Explanation }) {
  const scale = result.scale === "robust" ? "zscore" : result.scale;
  const isRanked = (column: ScaledColumn) => column.cell.rank !== null;
  // A long list is collapsed, so the columns that need explaining come first.
  const isSpecial = (column: ScaledColumn) => Number(isRanked(column) || column.cell.missing);
  const columns = sortLongList(result.columns, (column) => Number(column.is_used) * (1 + isSpecial(column)));
  return (
    <>
      <p>
        {joinSentences(
          t(`explain.scale_${scale}`, { count: result.paging.total }),
          result.scale === "robust" &&
            t(result.columns.some(isRanked) ? "explain.scale_ranked" : "explain.scale_unranked"),
          result.columns.some((column) => column.weight !== 1) && t("explain.scale_weights"),
          result.metric === "cosine" && t("explain.scale_cosine", { length: formatSigned(result.norm, 6) }),
        )}
      </p>
      {scale !== "none" && <p class="formula why-rule">{t(`explain.formula_${scale}`)}</p>}
      {result.images && (
        <>
          <div class="scaled-image">
            <PixelImage pixels={result.images.query} label={t("images.this_image")} />
          </div>
          <p>{t("images.pixels_are_features", { count: result.images.query.length })}</p>
        </>
      )}
      <CollapsibleList class="why-scaling" items={columns}>
        {(column) => <ScaledColumnItem column={column} result={result} />}
      </CollapsibleList>
    </>
  );
}

/** The columns of the prediction grid. */

import type { ComponentChildren } from "preact";
import { ClassTag } from "../../components/ClassTag";
import type { BatchSummary, Listing, PredictedRow } from "../../generated/types";
import { formatCell, getClassName, t, translateName } from "../../i18n/messages";
import { formatNumber, formatPercent } from "../../i18n/numbers";
import { imageShape } from "../../images/imageShape";
import { Thumbnail } from "../../images/Thumbnail";
import { overviewQuery } from "../../state/results";
import { isHidden, state, updateState } from "../../state/store";
import { formatResidual } from "../test/errorFormat";

export interface GridColumn {
  heading: string;
  /** In em. Widths are fixed, so that they don't change with the rendered rows. */
  width: number;
  class?: string;
  sort?: Listing["sort"];
  startsDescending?: boolean;
  render(prediction: PredictedRow): ComponentChildren;
  getTooltip?(prediction: PredictedRow): string | undefined;
}

export function formatRowTitle({ row, name }: PredictedRow): string {
  const numbered = t("page.row", { row });
  return name && name !== `${row}` ? `${numbered} · ${formatCell(name)}` : numbered;
}

function renderRowLink(prediction: PredictedRow): ComponentChildren {
  if (isHidden("explain")) return formatRowTitle(prediction);
  const focus = { kind: "predicted", row: prediction.row } as const;
  return (
    <button
      type="button"
      class="link"
      onClick={() => updateState({ view: "explain", focus, step: undefined })}
    >
      {formatRowTitle(prediction)}
    </button>
  );
}

function renderShare({ share }: PredictedRow): ComponentChildren {
  if (share === null) return null;
  return (
    <span class="share">
      <span>{formatPercent(share)}</span>
      <span class="share-bar">
        <span style={{ width: `${100 * share}%` }} />
      </span>
    </span>
  );
}

export function formatShareHeading({ positive }: BatchSummary): string {
  return positive === null ? t("batch.share") : t("batch.share_of", { label: getClassName(positive) });
}

function listClassColumns(summary: BatchSummary): GridColumn[] {
  return [
    {
      heading: t("batch.prediction"),
      width: 9.75,
      sort: "prediction",
      render: ({ prediction }) =>
        prediction === null ? t("batch.no_answer") : <ClassTag label={prediction} />,
    },
    {
      heading: formatShareHeading(summary),
      width: summary.positive === null ? 9.5 : 11,
      sort: "share",
      startsDescending: summary.positive !== null,
      render: renderShare,
    },
  ];
}

const MAX_COLUMN_WIDTH = 17;
const NUMBER_COLUMN = { width: 8, class: "number", startsDescending: true };

function listValueColumns(summary: BatchSummary): GridColumn[] {
  const columns: GridColumn[] = [
    {
      ...NUMBER_COLUMN,
      heading: t("batch.prediction"),
      sort: "prediction",
      render: ({ prediction }) =>
        prediction === null ? t("batch.no_answer") : <b>{formatNumber(prediction)}</b>,
    },
    {
      ...NUMBER_COLUMN,
      heading: t("batch.spread"),
      sort: "spread",
      render: ({ spread }) => spread !== null && `± ${formatNumber(spread, 3)}`,
    },
  ];
  const scoreColumns: GridColumn[] = [
    {
      ...NUMBER_COLUMN,
      heading: t("test.actual"),
      render: ({ truth }) => typeof truth === "number" && formatNumber(truth),
    },
    {
      ...NUMBER_COLUMN,
      heading: t("test.residual"),
      sort: "error",
      render: ({ truth, prediction }) =>
        typeof truth === "number" && prediction !== null && formatResidual(prediction - truth),
    },
  ];
  return summary.regression_score ? [...columns, ...scoreColumns] : columns;
}

function createFlagColumn(summary: BatchSummary): GridColumn {
  return {
    heading: t("batch.flags"),
    width: 2 + 4.75 * summary.flags.length,
    sort: "flags",
    startsDescending: true,
    render: ({ flags }) =>
      flags.map((flag) => (
        <span key={flag} class="badge">
          {t(`batch.flag_${flag}`)}
        </span>
      )),
  };
}

function createImageColumn(): GridColumn {
  const inSecondFile = state.peek().second !== undefined;
  return {
    heading: t("images.image"),
    width: 4.5,
    render: ({ row }) => <Thumbnail row={row} inSecondFile={inSecondFile} />,
  };
}

function createTruthColumn(): GridColumn {
  return {
    heading: t("batch.truth"),
    width: 10,
    render: ({ truth, wrong }) => (
      <>
        {wrong && <span class="badge wrong">{t("batch.wrong")}</span>} {translateName(String(truth ?? ""))}
      </>
    ),
  };
}

function createFileColumn(name: string, index: number): GridColumn {
  const column = overviewQuery.result.value?.columns.find((other) => other.name === name);
  return {
    heading: translateName(name),
    width: Math.min(Math.max(8, 1.5 + 0.55 * name.length), MAX_COLUMN_WIDTH),
    class: "original",
    render: ({ cells }) => formatCell(cells[index] ?? "", column),
    getTooltip: ({ cells }) => cells[index],
  };
}

/** `fileColumns` names the file's own columns. `titleLength` is the longest row title's, in characters. */
export function listGridColumns(
  summary: BatchSummary,
  fileColumns: string[],
  titleLength: number,
): GridColumn[] {
  return [
    {
      heading: t("sheet.row"),
      width: Math.min(
        Math.max(3 + 0.55 * titleLength, 4.5 + 0.7 * String(summary.rows).length),
        MAX_COLUMN_WIDTH,
      ),
      sort: "row",
      render: renderRowLink,
      getTooltip: formatRowTitle,
    },
    ...(imageShape.value ? [createImageColumn()] : []),
    ...(summary.is_regression ? listValueColumns(summary) : listClassColumns(summary)),
    ...(summary.flags.length ? [createFlagColumn(summary)] : []),
    ...(summary.score ? [createTruthColumn()] : []),
    ...(imageShape.value ? [] : fileColumns.map(createFileColumn)),
  ];
}

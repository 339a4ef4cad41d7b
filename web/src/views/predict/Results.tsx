/** The predictions for the second file or the unlabeled rows, with their filters and downloads. */
import { useRef } from "preact/hooks";
import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import type { BatchSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { runTask } from "../../rpc/task";
import { ExportButtons } from "./ExportButtons";
import { Filters } from "./Filters";
import { IgnoreColumnsButton } from "./IgnoreColumnsButton";
import { clearFilters, listing, rowsQuery } from "./listing";
import { PredictionGrid } from "./PredictionGrid";
import { Score } from "./Score";
import { secondFile } from "./secondFile";

function FilteredRows({ count, total, onClear }: { count: number; total: number; onClear(): void }) {
  return (
    <div class="heading-row" data-testid="filtered-rows">
      <p class="button-row size-line">
        <span role="status" data-testid="matching">
          {t("batch.matching", { count, total })}
        </span>
        <button type="button" class="link" onClick={onClear}>
          {t("batch.show_all")}
        </button>
      </p>
      {count > 0 && (
        <ExportButtons
          scope="filtered"
          runExport={(title, args) =>
            runTask(title, "predict.export_predictions", { ...args, listing: listing.peek() })
          }
        />
      )}
    </div>
  );
}

function Legend({ summary }: { summary: BatchSummary }) {
  return (
    <ul class="flag-legend small-print">
      {summary.flags.map(({ flag }) => (
        <li key={flag}>
          <span class="badge">{t(`batch.flag_${flag}`)}</span> {t(`batch.meaning_${flag}`)}
        </li>
      ))}
      {summary.is_regression && <li>{t("batch.spread_meaning")}</li>}
      <li>{t(secondFile.value ? "batch.save_help" : "batch.save_help_blanks")}</li>
    </ul>
  );
}

export function Results({ summary }: { summary: BatchSummary }) {
  const containerRef = useRef<HTMLDivElement>(null);
  const matchCount = rowsQuery.result.value?.total ?? summary.rows;
  const showAllRows = () => {
    clearFilters();
    containerRef.current?.querySelector<HTMLElement>(".batch-filters :is(select, input)")?.focus();
  };
  return (
    <div class="stack batch-results" ref={containerRef}>
      <div class="heading-row">
        <h2 data-testid="predicted">
          {" "}
          {t("batch.predicted", { count: summary.rows })}{" "}
          <span class="small-print">{secondFile.value?.file.name}</span>
        </h2>
        <ExportButtons
          scope="all"
          runExport={(title, args) =>
            runTask(title, "predict.export_predictions", { ...args, listing: null })
          }
        />
      </div>
      <Notes notes={summary.warnings} />
      <IgnoreColumnsButton notes={summary.warnings} />
      <Score summary={summary} />
      <Filters summary={summary} />
      {matchCount < summary.rows && (
        <FilteredRows count={matchCount} total={summary.rows} onClear={showAllRows} />
      )}
      <Await query={rowsQuery}>{(fetched) => <PredictionGrid summary={summary} fetched={fetched} />}</Await>
      <Notes notes={summary.notes} />
      <Legend summary={summary} />
    </div>
  );
}

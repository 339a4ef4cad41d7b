import "./explore.css";
import "./plotCard.css";
import "./plotControls.css";
import "./plotArea.css";
import "./legend.css";
import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import { type MessageCode, t } from "../../i18n/messages";
import { overviewQuery, predictionQuery } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { DECIDING_STEP, expandedRow } from "../explain/queries";
import { NeighborTable } from "./NeighborTable";
import { PlotCard } from "./PlotCard";

function NeighborCard() {
  const dataNoteCount = overviewQuery.result.value?.notes.length ?? 0;
  const step = predictionQuery.result.value?.tie_rule ? DECIDING_STEP : 1;
  function openExplanation(): void {
    expandedRow.value = null;
    updateState({ view: "explain", focus: undefined, step });
  }
  return (
    <section class="card stack" aria-labelledby="neighbors-title">
      <div class="heading-row">
        <h2 id="neighbors-title">{t("plot.neighbours")}</h2>
        {!isHidden("explain") && (
          <button type="button" class="link" onClick={openExplanation}>
            {t("plot.why")}
          </button>
        )}
      </div>
      <Await query={predictionQuery}>{(result) => <NeighborTable prediction={result} />}</Await>
      <Notes notes={predictionQuery.result.value?.notes ?? []} />
      {dataNoteCount > 0 && !isHidden("table") && (
        <button type="button" class="link reading-notes" onClick={() => updateState({ view: "data" })}>
          {t("plot.data_notes", { count: dataNoteCount })}
        </button>
      )}
    </section>
  );
}

export function ExploreView() {
  const sample = overviewQuery.result.value?.sample;
  return (
    <div class="explore">
      <PlotCard />
      <div class="stack">
        <NeighborCard />
        {sample && <p class="small-print story">{t(`samples.${sample}_about` as MessageCode)}</p>}
      </div>
    </div>
  );
}

import "./tune.css";
import { Await } from "../../components/Await";
import { SelectField } from "../../components/fields";
import { Notes } from "../../components/Notes";
import { t } from "../../i18n/messages";
import { activeTask } from "../../rpc/task";
import { settingsQuery } from "../../state/results";
import { settings } from "../../state/store";
import { Comparison } from "./Comparison";
import { availableObjectives, objective, selectedObjective, startTuning, tuningQuery } from "./tuning";
import { WeightChart } from "./WeightChart";

function TuningForm() {
  const rareClass = settingsQuery.result.value?.rare_class;
  const rareClassCode = availableObjectives.value.includes("auc")
    ? "tuning.rare_class_auc"
    : "tuning.rare_class";
  const running = activeTask.value?.title.code === "tuning.working";
  return (
    <>
      {!tuningQuery.result.value && <p>{t("tuning.intro")}</p>}
      <div class="tune-start">
        {availableObjectives.value.length > 1 && (
          <SelectField
            label={t("tuning.goal")}
            value={objective.value}
            options={availableObjectives.value.map((name) => [name, t(`tuning.goal_${name}`)])}
            onChange={(selected) => {
              selectedObjective.value = selected;
            }}
          />
        )}
        <button
          type="button"
          class={running || tuningQuery.result.value ? undefined : "primary"}
          aria-disabled={running}
          onClick={running ? undefined : startTuning}
        >
          {t(running ? "tuning.working" : "tuning.title")}
        </button>
      </div>
      {objective.value !== "error" ? (
        <p class="small-print">{t(`tuning.${objective.value}_meaning`)}</p>
      ) : (
        rareClass && <Notes notes={[{ code: rareClassCode, values: { label: rareClass } }]} />
      )}
    </>
  );
}

export function TuneView() {
  const hasStatus = Object.values(tuningQuery.status.value).some(
    (field) => field !== undefined && field !== false,
  );
  const isUnchecked =
    settings.value.origin === "tuned" && tuningQuery.status.value.deferredSeconds !== undefined;
  return (
    <div class="tune">
      <section class="card stack" aria-labelledby="tune-title">
        <h2 id="tune-title">{t("tuning.title")}</h2>
        <TuningForm />
        <div aria-live="polite" class="tune-result stack">
          {isUnchecked && <p>{t("tuning.repeat")}</p>}
          {hasStatus && <Await query={tuningQuery}>{(result) => <Comparison result={result} />}</Await>}
        </div>
      </section>
      <WeightChart />
    </div>
  );
}

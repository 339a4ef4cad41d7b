import { NumberField, SelectField } from "../components/fields";
import { Notes } from "../components/Notes";
import { METRICS, SCALES, WEIGHTINGS } from "../generated/constants";
import type { Message, ResolvedSettings } from "../generated/types";
import { formatMessage, t } from "../i18n/messages";
import { effectiveSettings, settingsQuery } from "../state/results";
import { isHidden, settings, updateState } from "../state/store";
import { changeSettings } from "../state/transitions";
import { SplitField } from "./SplitField";

/** These explain the default scaling, and need no action. */
const isScaleNote = ({ code }: Message) => /^study\.(\w+_standardised|cosine_unscaled)$/.test(code);

function Fields({ values }: { values: ResolvedSettings }) {
  const scaleNote = values.notes.find(isScaleNote);
  return (
    <div class="fields">
      <SelectField
        label={t("settings.metric")}
        value={values.metric}
        options={METRICS.map((name) => [name, t(`settings.metric_${name}`)])}
        onChange={(metric) => changeSettings({ metric })}
      />
      {values.metric === "minkowski" && (
        <NumberField
          label={t("settings.p")}
          value={values.p}
          min={1}
          step="any"
          onChange={(p) => changeSettings({ p })}
        />
      )}
      <div class="field-with-link">
        <SelectField
          label={t("settings.scale")}
          value={values.scale}
          options={SCALES.map((name) => [name, t(`settings.scale_${name}`)])}
          onChange={(scale) => changeSettings({ scale })}
        />
        {scaleNote && (
          <details data-code={scaleNote.code}>
            <summary>{t("settings.why_scale")}</summary>
            <p class="small-print">{formatMessage(scaleNote)}</p>
          </details>
        )}
      </div>
      <SelectField
        label={t("settings.weights")}
        value={values.weights}
        options={WEIGHTINGS.map((name) => [name, t(`settings.weights_${name}`)])}
        onChange={(weights) => changeSettings({ weights })}
      />
      <SplitField values={values} />
    </div>
  );
}

function FeatureWeightsSummary() {
  const weights = Object.values(settingsQuery.result.value?.feature_weights ?? {});
  if (weights.every((weight) => weight === 1)) return null;
  const showWeights = () => {
    updateState({ view: "tune" });
    requestAnimationFrame(() => document.getElementById("weights-title")?.focus());
  };
  return (
    <p class="small-print" data-testid="weights-in-force">
      {t("tuning.weights_in_force", { used: weights.filter(Boolean).length, count: weights.length })}{" "}
      {!isHidden("tune") && (
        <button type="button" class="link" onClick={showWeights}>
          {t("tuning.weights_show")}
        </button>
      )}
    </p>
  );
}

/** A hidden k keeps its value, since the user couldn't set it again. */
function resetSettings(): void {
  updateState({ settings: isHidden("k") ? { k: settings.peek().k } : {} });
}

export function SettingsForm() {
  const values = effectiveSettings.value;
  return (
    <section class="card settings-form" aria-labelledby="settings-title">
      <div class="heading-row">
        <h2 id="settings-title">{t("settings.title")}</h2>
        {Object.keys(settings.value).length > 0 && (
          <button type="button" class="link" onClick={resetSettings}>
            {t("settings.reset")}
          </button>
        )}
      </div>
      {values ? <Fields values={values} /> : <div class="skeleton" />}
      <FeatureWeightsSummary />
      <Notes notes={settingsQuery.result.value?.notes.filter((note) => !isScaleNote(note))} />
    </section>
  );
}

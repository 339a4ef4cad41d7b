/** "Looking for [class]" and its threshold. */
import { computed } from "@preact/signals";
import { useId } from "preact/hooks";
import { SelectField } from "../components/fields";
import { t, translateName } from "../i18n/messages";
import { formatPercent } from "../i18n/numbers";
import { overviewQuery, settingsQuery } from "../state/results";
import { isHidden, settings } from "../state/store";
import { changeSettings } from "../state/transitions";

/** It stays after "No class in particular" is selected, so that the menu keeps the focus. */
const isControlShown = computed(() => {
  const resolved = settingsQuery.result.value;
  return (
    resolved?.task === "classification" && (resolved.positive !== null || settings.value.positive === "")
  );
});

/** Shows the control, with the smallest class as the positive one. */
export function PositiveClassLink() {
  const classes = overviewQuery.result.value?.classes ?? [];
  if (classes.length < 2 || isControlShown.value || isHidden("settings")) return null;
  const smallest = classes.reduce((least, other) => (other.count < least.count ? other : least));
  return (
    <button type="button" class="link" onClick={() => changeSettings({ positive: smallest.label })}>
      {t("settings.look_for_class")}
    </button>
  );
}

function ThresholdSlider({ threshold }: { threshold: number | null }) {
  const id = useId();
  const text = threshold === null ? t("settings.no_threshold") : formatPercent(threshold);
  return (
    <div class="field">
      <label for={id}>{t("settings.threshold")}</label>
      <input
        id={id}
        type="range"
        min={0}
        max={100}
        value={100 * (threshold ?? 0.5)}
        aria-valuetext={text}
        onInput={(event) => changeSettings({ threshold: event.currentTarget.valueAsNumber / 100 })}
      />
      <small aria-hidden="true">{text}</small>
    </div>
  );
}

export function ThresholdControl() {
  const resolved = settingsQuery.result.value;
  if (!resolved || !isControlShown.value) return null;
  const labels = overviewQuery.result.value?.classes.map(({ label }) => label) ?? [];
  return (
    <section class="card threshold-control" aria-label={t("settings.looking_for")}>
      <SelectField
        label={t("settings.looking_for")}
        value={resolved.positive ?? ""}
        options={[
          ...labels.map((label): [string, string] => [label, translateName(label)]),
          ["", t("settings.no_positive")],
        ]}
        onChange={(positive) => changeSettings({ positive })}
      />
      {resolved.positive !== null && (
        <ThresholdSlider threshold={settings.value.threshold ?? resolved.threshold} />
      )}
    </section>
  );
}

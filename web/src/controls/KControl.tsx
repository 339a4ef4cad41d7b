import "./controls.css";
import { NumberInput } from "../components/fields";
import { t } from "../i18n/messages";
import { effectiveSettings } from "../state/results";
import { changeSettings } from "../state/transitions";

const DEFAULT_SLIDER_MAX = 30;

export function KControl() {
  const settings = effectiveSettings.value;
  const k = settings?.k ?? 1;
  // The maximum grows in steps, so that it stays constant during a drag.
  const sliderMax = Math.min(
    settings?.largest_k ?? 1,
    k > DEFAULT_SLIDER_MAX ? Math.max(300, k) : DEFAULT_SLIDER_MAX,
  );
  const setK = (value: number) => changeSettings({ k: value });
  return (
    <section class="card k-control" aria-labelledby="k-title">
      <h2 id="k-title">{t("settings.k_title")}</h2>
      {settings ? (
        <div class="k-inputs">
          <input
            type="range"
            aria-label={t("settings.k_slider")}
            min={1}
            max={sliderMax}
            value={k}
            onInput={(event) => setK(event.currentTarget.valueAsNumber)}
          />
          <NumberInput aria-label="k" value={k} min={1} onChange={setK} />
        </div>
      ) : (
        <div class="skeleton" />
      )}
    </section>
  );
}

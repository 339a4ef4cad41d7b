import { Await } from "../../components/Await";
import type { ScaledError } from "../../generated/types";
import { formatMessage, t } from "../../i18n/messages";
import { effectiveSettings } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { changeSettings } from "../../state/transitions";
import { formatError } from "./errorFormat";
import { scalingQuery } from "./queries";

function ScalingOption({ scale, errors, tested, value }: ScaledError) {
  const isActive = effectiveSettings.value?.scale === scale;
  return (
    <button
      type="button"
      aria-pressed={isActive}
      disabled={isHidden("settings")}
      onClick={() => isActive || changeSettings({ scale })}
    >
      <span>{t(`test.scaling_${scale}`)}</span> <b>{formatError(value)}</b>{" "}
      <small>{errors === null ? t("tuning.metric_rmse") : t("page.errors_of", { errors, tested })}</small>
    </button>
  );
}

export function ScalingCard() {
  return (
    <section class="card stack" aria-labelledby="scaling-title">
      <h2 id="scaling-title">{t("test.scaling")}</h2>
      <Await query={scalingQuery}>
        {({ scaled, unscaled, ranges }) => (
          <div class="stack">
            <div class="test-figures test-sides" data-testid="scaling-comparison">
              <ScalingOption {...scaled} />
              <ScalingOption {...unscaled} />
            </div>
            {ranges && <p class="small-print">{formatMessage(ranges)}</p>}
            {!isHidden("explain") && (
              <p>
                <button
                  type="button"
                  class="link"
                  onClick={() => updateState({ view: "explain", focus: undefined, step: 1 })}
                >
                  {t("test.see_shares")}
                </button>
              </p>
            )}
          </div>
        )}
      </Await>
    </section>
  );
}

/** Applies the tuned settings, except those whose controls are hidden. */
import type { ResolvedSettings, Settings, TuningSummary } from "../../generated/types";
import { t } from "../../i18n/messages";
import { settingsQuery } from "../../state/results";
import { isHidden, settings, updateState } from "../../state/store";
import { prefersCurrentWeights } from "./tuning";

/** Identifies the settings that the settings form controls: all that tuning selects, other than k. */
function getFormKey({ metric, scale, weights, feature_weights, threshold }: ResolvedSettings): string {
  return JSON.stringify([metric, scale, weights, feature_weights, threshold]);
}

const EDITED: Settings = { origin: "edited", tuning_record: undefined, tuning_scale: undefined };

interface Proposal {
  settings: Settings;
  scope: "all" | "k" | "others" | "none";
}

/** Only the complete result has a nested estimate, so part of it counts as edited. */
function createProposal(result: TuningSummary, current: ResolvedSettings): Proposal {
  const tuned = result.tuned.settings;
  const keepsK = isHidden("k") && tuned.k !== current.k;
  const keepsOthers = isHidden("settings") && getFormKey(tuned) !== getFormKey(current);
  if (keepsOthers) {
    const edited: Settings = { ...settings.value, ...EDITED, k: tuned.k };
    return { settings: edited, scope: isHidden("k") ? "none" : "k" };
  }
  if (!keepsK) return { settings: result.settings, scope: "all" };
  const edited: Settings = { ...result.settings, ...EDITED, k: current.k };
  return { settings: edited, scope: isHidden("settings") ? "none" : "others" };
}

export function ApplyButton({ result, isRecommended }: { result: TuningSummary; isRecommended: boolean }) {
  const current = settingsQuery.result.value;
  if (!current) return null;
  const { settings: proposed, scope } = createProposal(result, current);
  const tuned = result.tuned.settings;
  const isApplied =
    current.k === proposed.k &&
    (scope === "k" || getFormKey(current) === getFormKey(tuned)) &&
    (scope !== "all" || (settings.value.origin === "tuned" && settings.value.goal === proposed.goal));
  const applySettings = () => {
    prefersCurrentWeights.value = scope !== "k";
    updateState({ settings: proposed });
  };
  return (
    <>
      {scope !== "none" && (
        <button
          type="button"
          class={isRecommended && !isApplied ? "primary" : undefined}
          aria-disabled={isApplied}
          onClick={isApplied ? undefined : applySettings}
        >
          {isApplied && scope === "all" ? t("tuning.applied") : t(`tuning.apply_${scope}`, { k: tuned.k })}
        </button>
      )}
      {scope !== "all" && <p class="small-print">{t("tuning.hidden_settings")}</p>}
    </>
  );
}

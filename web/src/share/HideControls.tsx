import { t } from "../i18n/messages";
import { setSharedHiddenControls } from "../state/datasets";
import { state, updateState } from "../state/store";
import { type Control, sharedState } from "./shareOptions";

const createTabLabel = (view: "explain" | "test" | "data" | "predict" | "tune") => () =>
  t("share.hide_view", { view: t(`page.view_${view}`) });

const LABELS: Record<Control, () => string> = {
  data: () => t("share.hide_data"),
  k: () => t("share.hide_k"),
  case: () => t("share.hide_case"),
  settings: () => t("share.hide_settings"),
  edit: () => t("share.hide_edit"),
  explain: createTabLabel("explain"),
  test: createTabLabel("test"),
  table: createTabLabel("data"),
  predict: createTabLabel("predict"),
  tune: createTabLabel("tune"),
};
const CONTROLS = Object.keys(LABELS) as Control[];

export function HideControls() {
  const hidden = sharedState.value.hidden ?? [];
  const toggle = (control: Control) => {
    setSharedHiddenControls(CONTROLS.filter((other) => hidden.includes(other) !== (other === control)));
  };
  const unhideControls = () => updateState({ hidden: undefined });
  return (
    <details class="hide-controls">
      <summary>
        {t("share.hide")}
        {hidden.length > 0 && <span class="badge">{t("share.hide_count", { count: hidden.length })}</span>}
      </summary>
      <div class="ticks">
        {CONTROLS.map((control) => (
          <label key={control} class="tick">
            <input type="checkbox" checked={hidden.includes(control)} onChange={() => toggle(control)} />
            {LABELS[control]()}
          </label>
        ))}
      </div>
      {state.value.hidden?.length ? (
        <button type="button" class="link" onClick={unhideControls}>
          {t("share.show_here")}
        </button>
      ) : (
        <p class="small-print">{t("share.hide_note")}</p>
      )}
    </details>
  );
}

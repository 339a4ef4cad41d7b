import { Icon } from "../components/Icon";
import { t } from "../i18n/messages";
import { isHidden, updateState } from "../state/store";

/** Opens the view that explains a headline result. */
export function ViewLink({ view }: { view: "explain" | "test" }) {
  if (isHidden(view)) return null;
  const name = t(`tuning.open_${view}`);
  return (
    <button
      type="button"
      class="quiet square headline-opener"
      aria-label={name}
      title={name}
      onClick={() => updateState({ view, focus: undefined })}
    >
      <Icon path="m8 5 5 5-5 5" />
    </button>
  );
}

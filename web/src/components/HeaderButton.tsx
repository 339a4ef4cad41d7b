import { Icon } from "./Icon";

/** A header button. Narrow screens show only its icon. */
export function HeaderButton(props: { icon: string; label: string; onClick(): void }) {
  return (
    <button type="button" class="quiet header-button" onClick={props.onClick}>
      <Icon path={props.icon} />
      <span>{props.label}</span>
    </button>
  );
}

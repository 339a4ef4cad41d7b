/** A decorative stroke icon from an SVG path on a 20 by 20 grid. The parent control supplies the label. */
export function Icon({ path }: { path: string }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

/** A button that shows only its icon. It stays focusable while it is `disabled`. */
export function IconButton(props: { label: string; path: string; disabled?: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      class="quiet square icon-button"
      aria-label={props.label}
      title={props.label}
      aria-disabled={props.disabled}
      onClick={props.disabled ? undefined : props.onClick}
    >
      <Icon path={props.path} />
    </button>
  );
}

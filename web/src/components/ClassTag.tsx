import { getClassColor, getClassShape } from "../charts/marks";
import { getClassName } from "../i18n/messages";

export function ClassMark({ label }: { label: number }) {
  return (
    <svg class="class-mark" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">
      <path d={getClassShape(label)} fill={getClassColor(label)} />
    </svg>
  );
}

/** A class's marker and name. `label` is an index into the overview's classes. */
export function ClassTag({ label }: { label: number }) {
  return (
    <span class="class-tag">
      <ClassMark label={label} />
      <span title={getClassName(label)}>{getClassName(label)}</span>
    </span>
  );
}

import { formatPercent } from "../../i18n/numbers";

/** A class's recall with a proportion bar, or a dash if none of its rows was tested. */
export function Recall({ value }: { value: number | null | undefined }) {
  if (value === null || value === undefined) return <>–</>;
  return (
    <span class="recall">
      {formatPercent(value)}
      <span class="share-bar">
        <span style={{ width: `${100 * value}%` }} />
      </span>
    </span>
  );
}

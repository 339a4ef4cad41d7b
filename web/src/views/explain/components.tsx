import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n/messages";

const COLLAPSED_ITEM_COUNT = 8;

/** A decorative bar whose width is `fraction` of its container. */
export function Bar({ fraction, color }: { fraction: number; color?: string }) {
  return (
    <span class="why-bar" aria-hidden="true">
      <span style={{ width: `${100 * fraction}%`, background: color }} />
    </span>
  );
}

/** A list that shows COLLAPSED_ITEM_COUNT items until it is expanded. */
export function CollapsibleList<Item>(props: {
  class: string;
  items: Item[];
  children(item: Item): ComponentChildren;
}) {
  const [expanded, setExpanded] = useState(false);
  const isCollapsible = props.items.length > COLLAPSED_ITEM_COUNT + 2;
  return (
    <>
      <ul class={`why-list ${props.class}`}>
        {(isCollapsible && !expanded ? props.items.slice(0, COLLAPSED_ITEM_COUNT) : props.items).map(
          props.children,
        )}
      </ul>
      {isCollapsible && (
        <button
          type="button"
          class="link why-more"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          {expanded ? t("explain.show_fewer") : t("explain.show_all", { count: props.items.length })}
        </button>
      )}
    </>
  );
}

/** Sorts a collapsible list by descending priority. A short list keeps its order. */
export function sortLongList<Item>(items: Item[], getPriority: (item: Item) => number): Item[] {
  if (items.length <= COLLAPSED_ITEM_COUNT + 2) return items;
  return [...items].sort((a, b) => getPriority(b) - getPriority(a));
}

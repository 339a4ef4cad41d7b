/** Keeps the lesson panel and the element that it refers to in the viewport together. */
import { effect } from "@preact/signals";
import type { LessonStep } from "../generated/types";
import { pendingJobCount } from "../rpc/scheduler";

const SCROLL_TARGETS = {
  table: "[aria-labelledby=cells-title]",
  shares: "[data-testid=column-shares]",
  working: "[data-testid=step]",
  curve: "[aria-labelledby=curve-title]",
  scaling: "[aria-labelledby=scaling-title]",
  ranking: ".ranking-controls",
};
const MARGIN = 8;

const getHeadlinesElement = () => document.querySelector(".headlines") as HTMLElement;

export function pinBelowHeadlines(panel: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    panel.style.top = `${getHeadlinesElement().offsetHeight + MARGIN / 2}px`;
  });
  observer.observe(getHeadlinesElement());
  return () => observer.disconnect();
}

function scrollBelowPanel(panel: HTMLElement, target: Element | null): void {
  if (!target) return;
  const { top, bottom } = target.getBoundingClientRect();
  const coveredHeight = getHeadlinesElement().offsetHeight + panel.offsetHeight + 2 * MARGIN;
  const isInView = top >= coveredHeight && (bottom <= innerHeight || top < coveredHeight + innerHeight / 20);
  if (!isInView) scrollBy(0, top - coveredHeight);
}

/** Scrolls the view, or the element for `targetName`, to just below the panel once it has rendered. */
export function scrollToTarget(panel: HTMLElement, targetName: LessonStep["scroll_target"]): () => void {
  let hasRendered = false;
  return effect(() => {
    if (hasRendered || pendingJobCount.value) return;
    hasRendered = true;
    // In the wide layout the whole view fits, and scrolling would hide the k control.
    if (!targetName && panel.getBoundingClientRect().left > innerWidth / 10) scrollTo(0, 0);
    // In a short viewport the panel is not sticky, so scroll to the panel itself.
    else if (getComputedStyle(panel).position !== "sticky") panel.scrollIntoView();
    else
      scrollBelowPanel(
        panel,
        (targetName && document.querySelector(SCROLL_TARGETS[targetName])) || panel.nextElementSibling,
      );
  });
}

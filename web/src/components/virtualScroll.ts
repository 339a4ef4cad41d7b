/** Virtual scrolling along one axis, for items of equal size. */

// Browsers cap an element's size, at about 11 million pixels on a dense screen.
const MAX_SCROLL_LENGTH = 8_000_000;
const OVERSCAN_PIXELS = 300;

export interface ScrollAxis {
  count: number;
  size: number;
  /** The size in pixels available for items. */
  viewportSize: number;
}

export function getScrollLength({ count, size }: ScrollAxis): number {
  return Math.min(count * size, MAX_SCROLL_LENGTH);
}

/** Content pixels per scrolled pixel: 1 unless the content exceeds MAX_SCROLL_LENGTH. */
function getScrollRatio(axis: ScrollAxis): number {
  const length = axis.count * axis.size;
  return length > MAX_SCROLL_LENGTH
    ? (length - axis.viewportSize) / (MAX_SCROLL_LENGTH - axis.viewportSize)
    : 1;
}

/** The 0-based range [first, stop) of items to render, and the pixel offset of the first. */
export function getVisibleRange(
  axis: ScrollAxis,
  scrollOffset: number,
): { first: number; stop: number; offset: number } {
  const contentOffset = Math.min(
    scrollOffset * getScrollRatio(axis),
    Math.max(0, axis.count * axis.size - axis.viewportSize),
  );
  const first = Math.max(0, Math.floor((contentOffset - OVERSCAN_PIXELS) / axis.size));
  const stop = Math.min(
    axis.count,
    Math.ceil((contentOffset + axis.viewportSize + OVERSCAN_PIXELS) / axis.size),
  );
  return {
    first,
    stop,
    offset: first * axis.size - Math.round(contentOffset - contentOffset / getScrollRatio(axis)),
  };
}

export function getScrollOffset(axis: ScrollAxis, index: number): number {
  return Math.floor((index * axis.size) / getScrollRatio(axis));
}

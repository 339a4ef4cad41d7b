import { useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * Tracks the container's width, so that chart text is not scaled down on narrow screens. `printWidth` applies
 * while the container is not displayed.
 */
export function useWidth(printWidth: number) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (containerRef.current) observer.observe(containerRef.current);
    setWidth(containerRef.current?.clientWidth ?? 0);
    return () => observer.disconnect();
  }, []);
  return [containerRef, width || printWidth] as const;
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const DEBOUNCE_MS = 600;

/** Announces its content to screen readers, debounced so that a drag produces one announcement. */
export function LiveRegion(props: { title: string; testId: string; children: ComponentChildren }) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [announcement, setAnnouncement] = useState("");
  useLayoutEffect(() => {
    const content = containerRef.current as HTMLElement;
    let timer: number | undefined;
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      if (content.querySelector("[aria-busy=true]")) return;
      // biome-ignore lint/performance/useDomNodeTextContent: only visible text is read, with its line breaks.
      timer = window.setTimeout(() => setAnnouncement(content.innerText), DEBOUNCE_MS);
    });
    observer.observe(content, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["aria-busy"],
    });
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, []);
  return (
    <>
      <div ref={containerRef} class="announced" data-testid={props.testId}>
        {props.children}
      </div>
      <p class="visually-hidden" role="status">
        {announcement && `${props.title}: ${announcement}`}
      </p>
    </>
  );
}

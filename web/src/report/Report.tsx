import "./report.css";
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { printOnShortcut } from "./print";
import { ReportContent } from "./ReportContent";

/**
 * Empty on screen. Renders synchronously in `beforeprint`, because the browser lays out pages right after it.
 */
export function Report() {
  const containerRef = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const renderReport = () => render(<ReportContent />, containerRef.current as HTMLElement);
    const clearReport = () => render(null, containerRef.current as HTMLElement);
    addEventListener("beforeprint", renderReport);
    addEventListener("afterprint", clearReport);
    addEventListener("keydown", printOnShortcut);
    return () => {
      removeEventListener("beforeprint", renderReport);
      removeEventListener("afterprint", clearReport);
      removeEventListener("keydown", printOnShortcut);
    };
  }, []);
  return <div ref={containerRef} class="report" />;
}

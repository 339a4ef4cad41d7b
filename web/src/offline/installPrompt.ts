import { signal } from "@preact/signals";

/** Shows the browser's install prompt. Null while installation is not available. */
export const installPrompt = signal<(() => void) | null>(null);

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault(); // Suppress the browser's automatic install banner.
  installPrompt.value = () => {
    installPrompt.value = null;
    void (event as Event & { prompt(): Promise<unknown> }).prompt();
  };
});

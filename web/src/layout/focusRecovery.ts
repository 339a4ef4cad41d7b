/** Moves focus to the nearest control when the focused button is removed or disabled. */
import { isTextField } from "../state/gestures";

const FOCUSABLE = "a[href], button, input, select, summary, textarea, [tabindex='0']";

/** The last focused button followed by its ancestors, which can't be queried once it is removed. */
let focusPath: Element[] = [];

function recoverFocus(): void {
  const [button, ...ancestors] = focusPath;
  if (!button || (button.isConnected && !button.matches(":disabled"))) return;
  focusPath = [];
  if (document.activeElement !== document.body && document.activeElement !== button) return;
  // Focusing a text field would open the on-screen keyboard.
  const skipsTextFields = matchMedia("(pointer: coarse)").matches;
  for (const ancestor of ancestors.filter((element) => element.isConnected)) {
    for (const control of ancestor.querySelectorAll<HTMLElement>(FOCUSABLE)) {
      if (control === button || (skipsTextFields && isTextField(control))) continue;
      control.focus({ preventScroll: true });
      if (document.activeElement === control) return;
    }
  }
}

export function startFocusRecovery(container: HTMLElement): void {
  container.addEventListener("focusin", (event) => {
    const path = event.composedPath().filter((target) => target instanceof Element);
    focusPath = path[0]?.matches("button") ? path : [];
  });
  container.addEventListener("pointerdown", ({ target }) => {
    if (!focusPath[0]?.contains(target as Node)) focusPath = [];
  });
  const options = { subtree: true, childList: true, attributeFilter: ["disabled"] };
  new MutationObserver(recoverFocus).observe(container, options);
}

/** Groups input events into gestures: one click, one drag, a run of arrow keys, or typing in one field. */

interface Gesture {
  target: Node;
  kind: "pointer" | "arrows" | "typing" | "key";
}

/** The latest gesture. It stays current after it ends, because the worker may apply its changes later. */
export let currentGesture: Gesture | null = null;

export function isTextField(target: EventTarget | null): boolean {
  const selector = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
  return target instanceof Element && target.matches(selector);
}

function onKeyDown({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
  if (key === "Shift") return;
  const isTyping = isTextField(target) && !ctrlKey && !metaKey;
  const kind = /^(Arrow|Page)/.test(key) ? "arrows" : isTyping ? "typing" : "key";
  const isContinued = kind !== "key" && currentGesture?.kind === kind && currentGesture.target === target;
  if (!isContinued) currentGesture = { target: target as Node, kind };
}

export function endGesture(): void {
  currentGesture = null;
}

export function trackGestures(): void {
  const options = { capture: true };
  const onPointerDown = ({ target }: Event) => {
    currentGesture = { target: target as Node, kind: "pointer" };
  };
  // Assistive technology activates a control without a pointer or key event.
  const endIfElsewhere = ({ target }: Event) => {
    if (!(target as Node).contains(currentGesture?.target ?? null)) endGesture();
  };
  addEventListener("pointerdown", onPointerDown, options);
  addEventListener("keydown", onKeyDown, options);
  for (const type of ["input", "click"]) addEventListener(type, endIfElsewhere, options);
  for (const type of ["drop", "popstate"]) addEventListener(type, endGesture, options);
}

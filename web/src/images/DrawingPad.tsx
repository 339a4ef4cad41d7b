/** The drawing surface, for a mouse, a finger, a pen or the keyboard. Each finished stroke updates the case. */
import { useSignal } from "@preact/signals";
import { useId, useRef } from "preact/hooks";
import { t } from "../i18n/messages";
import { caseValues, updateState } from "../state/store";
import { PixelImage } from "./PixelImage";
import { appendStroke, createPoint, formatPath, MAX_COORDINATE, type Point, parseStrokes } from "./strokes";

/** Closer points are dropped, which keeps links short. */
const MIN_POINT_DISTANCE = 4;
const KEY_STEP = 16;
const KEY_DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  // As on a numeric keypad.
  Home: [-1, -1],
  PageUp: [1, -1],
  End: [-1, 1],
  PageDown: [1, 1],
};

export function clearDrawing(): void {
  updateState({ case: { strokes: "" } });
}

/** `pixels` is displayed when the case is an image and not a drawing. The next stroke replaces it. */
export function DrawingPad({ pixels }: { pixels: Uint8Array | undefined }) {
  const helpId = useId();
  const stroke = useSignal<Point[]>([]);
  const cursor = useSignal<Point>([128, 128]);
  const announcement = useSignal("");
  // Once shown, the keys stay. Hiding them on blur would move the control that is being clicked.
  const showsKeys = useSignal(false);
  const activePointerId = useRef<number | null>(null);
  const text = caseValues.value.strokes;

  function finishStroke(): void {
    activePointerId.current = null;
    if (!stroke.value.length) return;
    updateState({ case: { strokes: appendStroke(caseValues.peek().strokes ?? "", stroke.value) } });
    stroke.value = [];
  }

  function addPointerPoints(event: PointerEvent): void {
    if (event.pointerId !== activePointerId.current) return;
    const { left, top, width } = (event.currentTarget as Element).getBoundingClientRect();
    const scale = MAX_COORDINATE / width;
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY } of coalesced.length ? coalesced : [event]) {
      const [x, y] = createPoint((clientX - left) * scale, (clientY - top) * scale);
      const last = stroke.value.at(-1);
      if (!last || Math.hypot(x - last[0], y - last[1]) >= MIN_POINT_DISTANCE)
        stroke.value = [...stroke.value, [x, y]];
    }
  }

  function onPointerDown(event: PointerEvent): void {
    // A second contact, such as a palm, doesn't draw.
    if (event.button !== 0 || activePointerId.current !== null) return;
    finishStroke();
    activePointerId.current = event.pointerId;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    addPointerPoints(event);
  }

  function onPointerEnd(event: PointerEvent): void {
    if (event.pointerId === activePointerId.current) finishStroke();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = KEY_DIRECTIONS[event.key];
    if (direction) {
      const [x, y] = cursor.value;
      cursor.value = createPoint(x + KEY_STEP * direction[0], y + KEY_STEP * direction[1]);
      if (stroke.value.length) stroke.value = [...stroke.value, cursor.value];
    } else if (event.key === " " || event.key === "Enter") {
      if (stroke.value.length) finishStroke();
      else stroke.value = [cursor.value];
    } else if (event.key === "Delete" || event.key === "Backspace") {
      stroke.value = [];
      clearDrawing();
    } else return;
    event.preventDefault();
    const [x, y] = cursor.value.map((value) => Math.round((100 * value) / MAX_COORDINATE));
    announcement.value = t(stroke.value.length ? "images.pen_down" : "images.pen_up", { x, y });
  }

  const isDrawing = stroke.value.length > 0;
  return (
    <div class="drawing-area">
      <div
        class="drawing-pad"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application handles its own keys.
        tabIndex={0}
        aria-label={t("images.pad")}
        aria-describedby={helpId}
        onPointerDown={onPointerDown}
        onPointerMove={addPointerPoints}
        onPointerUp={onPointerEnd}
        onPointerCancel={onPointerEnd}
        onKeyDown={onKeyDown}
        onFocus={({ currentTarget }) => {
          showsKeys.value ||= currentTarget.matches(":focus-visible");
        }}
        onBlur={finishStroke}
      >
        {text === undefined && !isDrawing && <PixelImage pixels={pixels} />}
        {!text && !isDrawing && <span class="drawing-hint">{t("images.draw_here")}</span>}
        <svg viewBox={`0 0 ${MAX_COORDINATE} ${MAX_COORDINATE}`} aria-hidden="true">
          <path d={formatPath([...parseStrokes(text ?? ""), stroke.value])} />
          <circle cx={cursor.value[0]} cy={cursor.value[1]} r="8" />
        </svg>
      </div>
      <p id={helpId} class="small-print drawing-keys" hidden={!showsKeys.value}>
        {t("images.keys")}
      </p>
      <span class="visually-hidden" aria-live="polite">
        {announcement}
      </span>
    </div>
  );
}

/** Strokes on the pad, and their text in the case, which knncore/datasets/images/encoding.py specifies. */

/** Integer x and y from 0 to MAX_COORDINATE. */
export type Point = [number, number];

export const MAX_COORDINATE = 255;

export function createPoint(x: number, y: number): Point {
  const clamp = (value: number) => Math.round(Math.max(0, Math.min(value, MAX_COORDINATE)));
  return [clamp(x), clamp(y)];
}

export function appendStroke(text: string, stroke: Point[]): string {
  const base64 = btoa(String.fromCharCode(...stroke.flat()));
  const encoded = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text ? `${text}.${encoded}` : encoded;
}

/** Damaged text gives no strokes. Python reports the error. */
export function parseStrokes(text: string): Point[][] {
  try {
    return text.split(".").map((part) => {
      const bytes = atob(part.replaceAll("-", "+").replaceAll("_", "/"));
      return Array.from({ length: bytes.length >> 1 }, (_, index) =>
        createPoint(bytes.charCodeAt(2 * index), bytes.charCodeAt(2 * index + 1)),
      );
    });
  } catch {
    return [];
  }
}

/** An SVG path. The first point is repeated, so that a single point is drawn as a dot. */
export function formatPath(strokes: Point[][]): string {
  return strokes.map((stroke) => (stroke.length ? `M${stroke[0]}L${stroke.join(" ")}` : "")).join("");
}

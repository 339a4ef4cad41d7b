/** The color and shape of each class. The cycle lengths are coprime, giving 56 distinct combinations. */
import { theme } from "../state/theme";

// After Okabe and Ito's color-blind-safe palette, adjusted for contrast on each background.
const COLORS = {
  light: ["#0072b2", "#d55e00", "#00916a", "#c0619a", "#b88400", "#3d9bd1", "#6d4bc4", "#575d6b"],
  dark: ["#56b4e9", "#ff8f45", "#2fcf9f", "#e896c4", "#f0d442", "#b5e0ff", "#a68cf5", "#aeb4c2"],
};

/** SVG paths of about unit radius: circle, triangle, square, diamond, wedge, plus, cross. */
const SHAPES = [
  "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z",
  "M0-1.25 1.2.85H-1.2Z",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.25 1.15 0 0 1.25-1.15 0Z",
  "M0 1.25 1.2-.85H-1.2Z",
  "M-.4-1.15H.4V-.4H1.15V.4H.4V1.15H-.4V.4H-1.15V-.4H-.4Z",
  "M0-.55.55-1.1 1.1-.55.55 0 1.1.55.55 1.1 0 .55-.55 1.1-1.1.55-.55 0-1.1-.55-.55-1.1Z",
];

export function getClassColor(label: number): string {
  const colors = COLORS[theme.value];
  return colors[label % colors.length] as string;
}

export function getClassShape(label: number): string {
  return SHAPES[label % SHAPES.length] as string;
}

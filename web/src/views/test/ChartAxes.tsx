interface Axis {
  scale: { (value: number): number; range(): number[] };
  ticks: number[];
  format(value: number): string;
  title?: string;
}

/** Horizontal grid lines, tick labels and axis titles, for an SVG chart whose scales give pixels. */
export function ChartAxes({ x, y }: { x: Axis; y: Axis }) {
  const [left = 0, right = 0] = x.scale.range();
  const [bottom = 0, top = 0] = y.scale.range();
  return (
    <>
      {y.ticks.map((tick) => (
        <g key={tick}>
          <line class="curve-grid" x1={left} x2={right} y1={y.scale(tick)} y2={y.scale(tick)} />
          <text x={left - 8} y={y.scale(tick) + 4} text-anchor="end">
            {y.format(tick)}
          </text>
        </g>
      ))}
      {x.ticks.map((tick) => (
        <text key={tick} x={x.scale(tick)} y={bottom + 17} text-anchor="middle">
          {x.format(tick)}
        </text>
      ))}
      <text x={(left + right) / 2} y={bottom + 34} text-anchor="middle">
        {x.title}
      </text>
      <text transform={`translate(12 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
        {y.title}
      </text>
    </>
  );
}

const CHARACTER_WIDTH = 7.5;

/** The left margin in pixels that the y axis's tick labels and title need. */
export function getLeftMargin(labels: string[]): number {
  return 28 + CHARACTER_WIDTH * Math.max(...labels.map((label) => label.length));
}

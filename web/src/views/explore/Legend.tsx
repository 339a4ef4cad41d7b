import { ClassTag } from "../../components/ClassTag";
import type { ColorScale } from "../../generated/types";
import { getClassName, t, translateName } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { overviewQuery } from "../../state/results";
import { scatterQuery } from "./scene";
import { colorScale, gradient } from "./targets";

const MAX_ENTRIES = 30;

/** The texts before and after the color bar. */
function getScaleTexts({ name, low, high, has_lower, has_higher }: ColorScale): string[] {
  return [
    `${translateName(name)}:  ${has_lower ? "≤ " : ""}${formatNumber(low)}`,
    `${has_higher ? "≥ " : ""}${formatNumber(high)}`,
  ];
}

/** The legend's contents. A text is empty where its entry does not apply. */
export function getLegendEntries() {
  const labels = [...(overviewQuery.result.value?.classes.keys() ?? [])];
  const [count, points] = [labels.length - MAX_ENTRIES, scatterQuery.result.value];
  return {
    labels: labels.slice(0, MAX_ENTRIES),
    rest: count > 0 ? t("plot.more_classes", { count }) : "",
    scale: colorScale.value && getScaleTexts(colorScale.value),
    line: points?.kind === "line" ? t("plot.fitted_line") : "",
    tested: points?.tested && points.axes.length ? t("plot.test_rows", { count: points.tested }) : "",
  };
}

export function Legend() {
  const { labels, rest, scale, line, tested } = getLegendEntries();
  return (
    <ul class="plot-legend" aria-label={t("plot.legend")}>
      {labels.map((label) => (
        <li key={label} title={getClassName(label)}>
          <ClassTag label={label} />
        </li>
      ))}
      {rest && <li>{rest}</li>}
      {scale && (
        <li class="legend-key" data-testid="color-legend">
          {scale[0]}
          <span class="color-bar" style={{ background: `linear-gradient(to right, ${gradient.value})` }} />
          {scale[1]}
        </li>
      )}
      {line && (
        <li class="legend-key">
          <span class="line-key" />
          {line}
        </li>
      )}
      {tested && (
        <li class="legend-key" data-testid="test-legend">
          <span class="hollow-key" />
          {tested}
        </li>
      )}
    </ul>
  );
}

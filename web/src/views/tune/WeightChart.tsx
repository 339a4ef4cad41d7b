/** The feature weights in descending order: the learned ones, or the editable ones in effect. */

import { useMemo, useRef, useState } from "preact/hooks";
import { t, translateName } from "../../i18n/messages";
import { imageShape } from "../../images/imageShape";
import { WeightMap } from "../../images/WeightMap";
import { features } from "../../state/results";
import { isHidden, settings } from "../../state/store";
import { changeSettings } from "../../state/transitions";
import { prefersCurrentWeights, tuningQuery } from "./tuning";
import { WeightBar } from "./WeightBar";

const INITIAL_COUNT = 12;
const PAGE_SIZE = 40;

function getCurrentWeight(column: number): number {
  return settings.value.feature_weights?.[column] ?? 1;
}

function setWeight(column: number, weight: number): void {
  const weights: Record<string, number> = { ...settings.peek().feature_weights, [column]: weight };
  const nonDefault = Object.entries(weights).filter(([, value]) => value !== 1);
  prefersCurrentWeights.value = true;
  changeSettings({ feature_weights: nonDefault.length ? Object.fromEntries(nonDefault) : undefined });
}

function SourceToggle({ showsLearned }: { showsLearned: boolean }) {
  return (["learned", "current"] as const).map((name) => (
    <button
      key={name}
      type="button"
      class="small"
      aria-pressed={showsLearned === (name === "learned")}
      onClick={() => {
        prefersCurrentWeights.value = name === "current";
      }}
    >
      {t(`tuning.show_${name}`)}
    </button>
  ));
}

export function WeightChart() {
  const headingRef = useRef<HTMLHeadingElement>(null);
  const [searchText, setSearchText] = useState("");
  const [limit, setLimit] = useState(INITIAL_COUNT);
  const [frozenAxisMax, setFrozenAxisMax] = useState(0);
  const columns = features.value;
  const tuned = tuningQuery.result.value?.tuned.settings.feature_weights;
  const hasLearned = Object.values(tuned ?? {}).some((weight) => weight !== 1);
  const isUnapplied =
    hasLearned && columns.some(({ number }) => tuned?.[number] !== getCurrentWeight(number));
  const showsLearned = isUnapplied && !prefersCurrentWeights.value;
  const isEditable = !showsLearned && !isHidden("settings");
  const getWeight = (column: number) => (showsLearned ? (tuned?.[column] ?? 1) : getCurrentWeight(column));

  // The weights in effect are no dependency, so that a bar doesn't move while it is being edited.
  const sortedColumns = useMemo(() => {
    const getTunedWeight = (column: number) => tuned?.[column] ?? 1;
    return columns.toSorted(
      (a, b) =>
        getWeight(b.number) - getWeight(a.number) || getTunedWeight(b.number) - getTunedWeight(a.number),
    );
  }, [columns, showsLearned, JSON.stringify(tuned)]);
  const maxWeight = columns.reduce((max, { number }) => Math.max(max, getWeight(number)), 1);
  const usedCount = columns.filter(({ number }) => getWeight(number) > 0).length;

  const text = searchText.trim().toLowerCase();
  // The heat map replaces the bars, except those of pixels that are searched for.
  const matching = (imageShape.value && !text ? [] : sortedColumns).filter(({ name }) =>
    translateName(name).toLowerCase().includes(text),
  );
  const remaining = matching.length - limit;
  const resetWeights = () => {
    headingRef.current?.focus();
    prefersCurrentWeights.value = true;
    changeSettings({ feature_weights: undefined });
  };
  return (
    <section class="card stack" aria-labelledby="weights-title">
      <div class="heading-row">
        <h2 id="weights-title" tabIndex={-1} ref={headingRef}>
          {t("tuning.weights")}
        </h2>
        <div class="button-row">
          {isEditable && settings.value.feature_weights && (
            <button type="button" class="link" onClick={resetWeights}>
              {t("tuning.weights_reset")}
            </button>
          )}
          {isUnapplied && <SourceToggle showsLearned={showsLearned} />}
        </div>
      </div>
      {tuned && !hasLearned && <p class="small-print">{t("tuning.weights_not_learned")}</p>}
      {imageShape.value && <WeightMap weights={columns.map(({ number }) => getWeight(number))} />}
      {columns.length > INITIAL_COUNT && (
        <input
          type="search"
          aria-label={t("tuning.find")}
          placeholder={t("tuning.find")}
          value={searchText}
          onInput={(event) => setSearchText(event.currentTarget.value)}
        />
      )}
      <ul
        class="weights"
        data-uniform={columns.every(({ number }) => getWeight(number) === maxWeight)}
        aria-labelledby="weights-title"
        onPointerDown={() => setFrozenAxisMax(maxWeight)}
        onPointerUp={() => setFrozenAxisMax(0)}
        onPointerCancel={() => setFrozenAxisMax(0)}
      >
        {matching.slice(0, limit).map(({ number, name }) => (
          <WeightBar
            key={number}
            name={translateName(name)}
            weight={getWeight(number)}
            axisMax={Math.max(maxWeight, frozenAxisMax)}
            onChange={isEditable ? (weight) => setWeight(number, weight) : undefined}
          />
        ))}
      </ul>
      {text && !matching.length && <p class="small-print">{t("tuning.no_match")}</p>}
      {matching.length > INITIAL_COUNT && (
        <button
          type="button"
          class="small"
          onClick={() => setLimit(remaining > 0 ? limit + PAGE_SIZE : INITIAL_COUNT)}
        >
          {remaining > 0
            ? t("tuning.more", { count: Math.min(PAGE_SIZE, remaining), left: remaining })
            : t("tuning.fewer")}
        </button>
      )}
      <p class="small-print">
        {usedCount < columns.length &&
          `${t("tuning.weights_used", { used: usedCount, count: columns.length })} `}
        {t("tuning.weights_meaning")} {isEditable && matching.length > 0 && t("tuning.weights_help")}
      </p>
    </section>
  );
}

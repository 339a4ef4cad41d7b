/** The views, and the tabs that choose between them. */
import type { ComponentType } from "preact";
import type { State } from "../generated/types";
import { formatMessage, t } from "../i18n/messages";
import { NoData } from "../share/NoData";
import { hasData, overviewQuery } from "../state/results";
import { isHidden, updateState, view } from "../state/store";
import { DatasetView } from "../views/data/DatasetView";
import { ExplainView } from "../views/explain/ExplainView";
import { ResetEdits } from "../views/explore/EditBar";
import { ExploreView } from "../views/explore/ExploreView";
import { PredictView } from "../views/predict/PredictView";
import { TestView } from "../views/test/TestView";
import { TuneView } from "../views/tune/TuneView";

const VIEWS: Record<State["view"], ComponentType> = {
  explore: ExploreView,
  explain: ExplainView,
  test: TestView,
  data: DatasetView,
  predict: PredictView,
  tune: TuneView,
};

function isViewAvailable(name: State["view"]): boolean {
  return name === "explore" || !isHidden(name === "data" ? "table" : name);
}

export function ViewTabs() {
  return (
    <nav class="tabs" aria-label={t("page.views")}>
      {(Object.keys(VIEWS) as State["view"][]).filter(isViewAvailable).map((name) => (
        <button
          key={name}
          type="button"
          data-view={name}
          aria-current={view.value === name ? "page" : undefined}
          onClick={() => updateState({ view: name })}
        >
          {t(`page.view_${name}`)}
        </button>
      ))}
    </nav>
  );
}

export function CurrentView() {
  const { error } = overviewQuery.status.value;
  if (!hasData.value) return <NoData />;
  const View = VIEWS[view.value];
  if (!error || view.value === "data") return <View />;
  return (
    <div class="card heading-row">
      <p class="refusal">{formatMessage(error)}</p>
      <ResetEdits />
    </div>
  );
}

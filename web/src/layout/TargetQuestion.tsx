/** Asks for the target when the data neither declares nor names one. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { DatasetSummary } from "../generated/types";
import { formatMessage, t } from "../i18n/messages";
import { datasetKey } from "../state/datasets";
import { isTargetUncertain, overviewQuery } from "../state/results";
import { isHidden, updateState, view } from "../state/store";
import { changeColumns } from "../state/transitions";

const MAX_CANDIDATES = 4;

function Question({ data }: { data: DatasetSummary }) {
  const listRef = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    // Taking focus from the data menu would interrupt a run of arrow keys.
    if (!document.activeElement?.matches("select")) listRef.current?.querySelector("button")?.focus();
    const chooseFirstOnEnter = ({ key, target }: KeyboardEvent) => {
      if (key === "Enter" && target === document.body) listRef.current?.querySelector("button")?.click();
    };
    addEventListener("keydown", chooseFirstOnEnter);
    return () => removeEventListener("keydown", chooseFirstOnEnter);
  }, []);
  return (
    <section
      class="card target-question"
      aria-labelledby="target-question-title"
      data-testid="target-question"
    >
      <div class="heading-row">
        <h2 id="target-question-title">{t("page.which_target")}</h2>
        <p class="small-print">
          {t("page.other_target")}{" "}
          {view.value !== "data" && !isHidden("table") && (
            <button type="button" class="link" onClick={() => updateState({ view: "data" })}>
              {t("page.see_data")}
            </button>
          )}
        </p>
      </div>
      <ol ref={listRef}>
        {data.target_candidates.slice(0, MAX_CANDIDATES).map(({ number, name, preview }, index) => (
          <li key={number}>
            <button type="button" onClick={() => changeColumns([number], { role: "label" })}>
              <strong>{name}</strong> {index === 0 && <kbd>{t("page.enter_key")}</kbd>}
              <span class="small-print">{formatMessage(preview)}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function TargetQuestion() {
  const data = overviewQuery.result.value;
  return data && isTargetUncertain.value ? <Question key={datasetKey.value} data={data} /> : null;
}

import type { Explanation } from "../../generated/types";
import { formatMessage, t, translateName } from "../../i18n/messages";
import { isHidden } from "../../state/store";
import { changeSettings } from "../../state/transitions";
import { Bar, CollapsibleList, sortLongList } from "./components";
import { formatShare } from "./formatting";

/** Each column's share of the distance. */
export function FeatureContributions({ result }: { result: Explanation }) {
  return (
    <section class="card stack" data-testid="column-shares" aria-labelledby="why-shares-title">
      <h2 id="why-shares-title">{t("explain.shares")}</h2>
      <CollapsibleList class="why-shares" items={sortLongList(result.columns, (column) => column.share)}>
        {(column) => (
          <li>
            <span>{translateName(column.name)}</span>
            <Bar fraction={column.share} />
            <b>{formatShare(column.share)}</b>
          </li>
        )}
      </CollapsibleList>
      {result.dominant_feature && (
        <p class="why-callout">
          {formatMessage(result.dominant_feature)}{" "}
          {!isHidden("settings") && (
            <button
              type="button"
              class="small"
              onClick={() => changeSettings({ scale: result.suggested_scale })}
            >
              {t("explain.turn_scaling_on")}
            </button>
          )}
        </p>
      )}
      <p class="small-print">
        {t(result.metric === "chebyshev" ? "explain.shares_widest" : "explain.shares_how", {
          count: result.paging.total,
        })}
      </p>
    </section>
  );
}

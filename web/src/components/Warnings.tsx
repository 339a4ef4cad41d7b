import type { EvaluationWarning } from "../generated/types";
import { formatMessage } from "../i18n/messages";
import { isHidden } from "../state/store";
import { applyFix } from "../state/transitions";

/** What undermines an error estimate. A fix is offered unless it would change a hidden control. */
export function Warnings({ warnings }: { warnings: EvaluationWarning[] }) {
  if (!warnings.length) return null;
  return (
    <ul class="notes warnings">
      {warnings.map(({ message, fix, fix_label }) => (
        <li key={JSON.stringify(message)} data-code={message.code}>
          {formatMessage(message)}{" "}
          {fix &&
            fix_label &&
            !(fix.settings && isHidden("settings")) &&
            !(fix.columns && isHidden("table")) && (
              <button type="button" class="link" onClick={() => applyFix(fix)}>
                {formatMessage(fix_label)}
              </button>
            )}
        </li>
      ))}
    </ul>
  );
}

import { Await } from "../../components/Await";
import { Notes } from "../../components/Notes";
import type { ErrorCurve } from "../../generated/types";
import { t } from "../../i18n/messages";
import { effectiveSettings, errorQuery, isRegression } from "../../state/results";
import { isHidden, updateState } from "../../state/store";
import { changeSettings } from "../../state/transitions";
import { CurveChart } from "./CurveChart";
import { formatError } from "./errorFormat";
import { longCurve, validationCurveQuery } from "./queries";

function selectK(k: number): void {
  changeSettings({ k, origin: "curve" });
}

function Suggestion({ curve, selectable }: { curve: ErrorCurve; selectable: boolean }) {
  const { best, suggested, n_comparable, tested } = curve;
  const { k } = suggested;
  return (
    <p class="button-row" data-testid="curve-suggestion">
      <span>
        {t("test.curve_best", { k: best.k, rate: formatError(best.value) })}{" "}
        {k !== best.k &&
          t("test.curve_level", {
            tested,
            count: n_comparable,
            k,
            rate: formatError(suggested.value),
          })}
      </span>
      {selectable && (
        <button type="button" class="small" onClick={() => selectK(k)}>
          {t("test.curve_use", { k })}
        </button>
      )}
    </p>
  );
}

function formatCell(value: number, errors: number, tested: number): string {
  return isRegression.value ? formatError(value) : `${errors}/${tested} = ${formatError(value)}`;
}

function CurveTable({ curve }: { curve: ErrorCurve }) {
  return (
    <details class="test-details">
      <summary>{t("test.curve_table")}</summary>
      <p class="small-print">{t("test.curve_meaning")}</p>
      <table class="curve-table" data-testid="curve-table">
        <thead>
          <tr>
            <th scope="col">k</th>
            <th scope="col">{t("test.curve_test")}</th>
            <th scope="col">{t("test.curve_training")}</th>
          </tr>
        </thead>
        <tbody>
          {curve.points.map((point) => (
            <tr key={point.k}>
              <th scope="row">{point.k}</th>
              <td>{formatCell(point.value, point.errors, curve.tested)}</td>
              <td>{formatCell(point.training_value, point.training_errors, curve.training_tested)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export function CurveCard() {
  const long = longCurve.value ?? false;
  const hasThreshold = typeof effectiveSettings.value?.threshold === "number";
  const selectable = !isHidden("k");
  return (
    <section class="card stack" aria-labelledby="curve-title">
      <div class="heading-row">
        <h2 id="curve-title">{t("test.curve")}</h2>
        {(long || validationCurveQuery.result.value?.extendable) && (
          <button
            type="button"
            class="small"
            aria-pressed={long}
            onClick={() => updateState({ long_curve: !long })}
          >
            {t("test.curve_long")}
          </button>
        )}
      </div>
      <Await query={validationCurveQuery}>
        {(curve) => (
          <div class="stack">
            <CurveChart
              curve={curve}
              k={effectiveSettings.value?.k ?? 1}
              onSelect={selectable ? selectK : undefined}
            />
            {hasThreshold ? (
              <p>{t("test.curve_threshold")}</p>
            ) : (
              <Suggestion curve={curve} selectable={selectable} />
            )}
            {errorQuery.result.value?.estimate_type === "nested" && (
              <Notes notes={[{ code: "test.curve_tuned", values: {} }]} />
            )}
            {selectable && <p class="small-print">{t("test.curve_hint")}</p>}
            <CurveTable curve={curve} />
          </div>
        )}
      </Await>
    </section>
  );
}

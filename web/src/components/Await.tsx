import type { ComponentChildren } from "preact";
import { formatMessage, t } from "../i18n/messages";
import type { Query } from "../rpc/query";

export function Progress({ fraction, cancel }: { fraction: number | null; cancel(): void }) {
  return (
    <div class="working">
      <progress aria-label={t("page.working")} {...(fraction === null ? {} : { value: fraction })} />
      <button type="button" class="small" onClick={cancel}>
        {t("page.cancel")}
      </button>
    </div>
  );
}

function QueryProgress<Result>({ query }: { query: Query<Result> }) {
  const fraction = query.progress.value;
  return fraction === null ? null : <Progress fraction={fraction} cancel={query.cancel} />;
}

export function formatEstimate(seconds: number): string {
  if (seconds < 90) return t("page.estimate_seconds", { count: 5 * Math.ceil(seconds / 5) });
  return t("page.estimate_minutes", { count: Math.round(seconds / 60) });
}

/** Renders a query's result, error or progress, or its time estimate with a button to start it. */
export function Await<Result>(props: {
  query: Query<Result>;
  children: (result: Result) => ComponentChildren;
}) {
  const { result, error, retryable, pending, deferredSeconds } = props.query.status.value;
  if (deferredSeconds !== undefined) {
    return (
      <p class="waiting">
        <span>{deferredSeconds ? formatEstimate(deferredSeconds) : t("page.cancelled")}</span>
        <button type="button" class="small primary" onClick={props.query.start}>
          {t("page.run")}
        </button>
      </p>
    );
  }
  return (
    <div class="await" aria-busy={pending}>
      {error && <p class="refusal">{formatMessage(error)}</p>}
      {retryable && (
        <button type="button" class="small" onClick={props.query.start}>
          {t("page.retry")}
        </button>
      )}
      {result !== undefined && props.children(result)}
      {result === undefined && !error && <div class="skeleton" />}
      {pending && <QueryProgress query={props.query} />}
    </div>
  );
}

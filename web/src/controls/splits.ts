/** The text form of a split, such as `cv:5` or `where:3=2005`. */
import { t, translateName } from "../i18n/messages";
import { formatPercent } from "../i18n/numbers";
import { overviewQuery } from "../state/results";

export const SPLIT_KINDS = ["cv", "blocks", "loo", "holdout", "first", "last", "where"] as const;
export type SplitKind = (typeof SPLIT_KINDS)[number];

export const isShuffled = (split: string) => /^(cv|holdout)/.test(split);

export function parseSplit(split: string): { kind: SplitKind | "test" | "archive"; argument: string } {
  const [kind, ...rest] = split.split(":");
  return { kind: kind as SplitKind, argument: rest.join(":") };
}

/** A condition names its column by name or by number, and a name takes precedence. */
export function parseCondition(condition: string) {
  const columns = overviewQuery.result.value?.columns ?? [];
  const named = columns.find(({ name }) => condition.startsWith(`${name}=`));
  const reference = named?.name ?? condition.replace(/=.*/s, "");
  const column = named ?? columns.find(({ number }) => String(number) === reference);
  return { column, value: condition.slice(reference.length + 1) };
}

export function formatSplit(split: string): string {
  const { kind, argument } = parseSplit(split);
  if (kind === "where") {
    const { column, value } = parseCondition(argument);
    return t("settings.split_where", { column: translateName(column?.name ?? ""), value });
  }
  const size = Number(argument);
  if (kind === "holdout" || kind === "first" || kind === "last") {
    return size < 1
      ? t(`settings.split_${kind}`, { size: formatPercent(size) })
      : t(`settings.split_${kind}_rows`, { size });
  }
  return t(`settings.split_${kind}`, { size });
}

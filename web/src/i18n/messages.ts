/** Translates message codes and the names in sample datasets into the current language. */
import { catalogues } from "../generated/catalogues";
import type { CasePrediction, ColumnSummary, Message } from "../generated/types";
import { overviewQuery, target } from "../state/results";
import { language } from "../state/store";
import { formatNumber } from "./numbers";

export type MessageCode = keyof typeof catalogues.en;

const PLACEHOLDER = /\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}/g;

/** Replacements for the messages whose text names a command-line option. */
const PAGE_VARIANTS: Record<string, MessageCode> = {
  "study.no_label": "page.no_target",
  "study.no_features": "page.no_features",
};

function getTemplate(code: string): string {
  return (catalogues[language.value] as Record<string, string>)[code] ?? code;
}

/** A column name, class or value from the data: translated for a sample, and as typed otherwise. */
export function translateName(text: string): string {
  const names = overviewQuery.result.value?.names;
  return names && Object.hasOwn(names, text) ? getTemplate(names[text] as string) : text;
}

export function getClassName(label: number): string {
  return translateName(overviewQuery.result.value?.classes[label]?.label ?? "");
}

export function getCaseName(): string {
  const sample = overviewQuery.result.value?.sample;
  return sample ? t(`samples.${sample}_case` as MessageCode) : t("page.new_case");
}

export function getPredictionTitle(result: CasePrediction | undefined): string {
  const { row, truth } = result?.example ?? {};
  if (truth !== undefined) return t("page.example_row", { row, truth });
  const column = !overviewQuery.result.value?.sample && target.value?.name;
  return column ? t("page.predicted_column", { column }) : t("page.prediction_for", { name: getCaseName() });
}

export function getRowName(row: { row: number; name: string }): string {
  if (row.name === "(added)") return t("plot.added_row", { row: row.row });
  return row.name ? translateName(row.name) : t("page.row", { row: row.row });
}

function formatValue(value: unknown, formatText: (text: string) => string): string {
  if (Array.isArray(value)) {
    // A thousands separator would be confused with the list separator.
    const items = value.map((item) =>
      Number.isInteger(item) ? String(item) : formatValue(item, formatText),
    );
    return items.join(language.value === "en" ? ", " : "、");
  }
  if (typeof value === "number") return formatNumber(value, 6);
  return typeof value === "object" && value ? formatMessage(value as Message) : formatText(String(value));
}

function interpolate(code: string, values: Message["values"], formatText: (text: string) => string): string {
  return getTemplate(code).replace(
    PLACEHOLDER,
    (_match, name: string, singular?: string, plural?: string) => {
      const value = values[name];
      if (singular === undefined) return formatValue(value, formatText);
      return (Array.isArray(value) ? value.length : value) === 1 ? singular : (plural as string);
    },
  );
}

/** Formats a message from Python. Its string values come from the data and go through `translateName`. */
export function formatMessage(message: Message): string {
  return interpolate(PAGE_VARIANTS[message.code] ?? message.code, message.values, translateName);
}

/** Translates a UI string. String values are inserted unchanged. */
export function t(code: MessageCode, values: Message["values"] = {}): string {
  return interpolate(code, values, String);
}

/** Translates a sample's text values, but not a numeric value that happens to equal a class code. */
export function formatCell(text: string, column?: ColumnSummary): string {
  return (column && column.kind !== "number") || Number.isNaN(Number(text)) ? translateName(text) : text;
}

/** The read options form. Each control shows the detected value until the user overrides it. */
import { Fragment } from "preact";
import { useRef } from "preact/hooks";
import { SelectField } from "../../components/fields";
import type { ReadOptions } from "../../generated/types";
import { t } from "../../i18n/messages";
import { getEncodingName, getEncodingOptions } from "./encodings";

const SEPARATORS = { ",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space" } as const;

const ROW_COUNT_KEYS = ["title_rows", "subheader_rows", "footer_rows"] as const;
const EXTRA_ROW_COUNTS = 20;

function parseOptionValue(key: keyof ReadOptions, text: string): string | number | boolean {
  if (key === "header" || key === "keep_extras") return text === "true";
  return ROW_COUNT_KEYS.some((countKey) => countKey === key) ? Number(text) : text;
}

/** The counts from 0 to `EXTRA_ROW_COUNTS` more than `current`, without those far below it. */
function getRowCountOptions(current = 0): [string, string][] {
  const first = Math.max(1, current - EXTRA_ROW_COUNTS);
  const counts = Array.from({ length: current + EXTRA_ROW_COUNTS - first + 1 }, (_, index) => first + index);
  return [0, ...counts].map((count) => [String(count), String(count)]);
}

interface Props {
  /** Undefined while reading with `overrides` fails. */
  detected?: { reading: ReadOptions; sheets: string[] };
  overrides: ReadOptions;
  onChange(reading: ReadOptions): void;
}

export function ReadOptionsForm({ detected, overrides, onChange }: Props) {
  // Keep the controls after an error, so that the option that caused it can be changed.
  const lastDetected = useRef(detected);
  if (detected) lastDetected.current = detected;
  const { reading: effective = {}, sheets = [] } = lastDetected.current ?? {};

  function renderField(
    key: Exclude<keyof ReadOptions, "missing" | "not_missing" | "image_shape" | "syntax" | "column_formats">,
    options: [string, string][],
    formatShortName?: (value: string) => string,
  ) {
    const getLabel =
      formatShortName ?? ((value: string) => options.find(([option]) => option === value)?.[1] ?? value);
    const value = String(overrides[key] ?? "");
    const isInferred = !value && effective[key] !== undefined;
    const autoLabel = isInferred
      ? t("sheet.guessed", { value: getLabel(String(effective[key])) })
      : t("sheet.guess");
    const unlisted: [string, string][] =
      options.some(([option]) => option === value) || !value ? [] : [[value, getLabel(value)]];
    return (
      <SelectField
        label={t(`sheet.${key}`)}
        value={value}
        options={[["", autoLabel], ...unlisted, ...options]}
        onChange={(selected) => {
          // Changing the sheet resets the other options.
          const { [key]: _, ...others } = key === "sheet" ? ({} as ReadOptions) : overrides;
          onChange(selected ? { ...others, [key]: parseOptionValue(key, selected) } : others);
        }}
      />
    );
  }

  const isApplicable = (key: keyof ReadOptions) =>
    !lastDetected.current || (overrides[key] ?? effective[key]) !== undefined;
  // Choosing a separator reads LIBSVM text as a plain table.
  const isLibsvm = effective.encoding !== undefined && effective.header === undefined;
  return (
    <div class="reading-form">
      {sheets.length > 1 &&
        renderField(
          "sheet",
          sheets.map((sheet) => [sheet, sheet]),
        )}
      {isApplicable("header") &&
        renderField("header", [
          ["true", t("sheet.header_yes")],
          ["false", t("sheet.header_no")],
        ])}
      {isApplicable("encoding") && renderField("encoding", getEncodingOptions(), getEncodingName)}
      {(isApplicable("separator") || isLibsvm) &&
        renderField(
          "separator",
          Object.entries(SEPARATORS).map(([separator, getLabel]) => [
            separator,
            t(`sheet.separator_${getLabel}`),
          ]),
        )}
      {isApplicable("header") &&
        renderField("decimal", [
          [".", t("sheet.decimal_point")],
          [",", t("sheet.decimal_comma")],
        ])}
      {ROW_COUNT_KEYS.filter(isApplicable).map((key) => (
        <Fragment key={key}>{renderField(key, getRowCountOptions(effective[key]))}</Fragment>
      ))}
      {(overrides.keep_extras ?? effective.keep_extras) !== undefined &&
        renderField("keep_extras", [
          ["false", t("sheet.extras_skip")],
          ["true", t("sheet.extras_keep")],
        ])}
      {(overrides.merged_cells ?? effective.merged_cells) !== undefined &&
        renderField("merged_cells", [
          ["all", t("sheet.merged_all")],
          ["single-column", t("sheet.merged_single_column")],
          ["none", t("sheet.merged_none")],
        ])}
    </div>
  );
}

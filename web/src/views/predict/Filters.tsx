import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { SelectField } from "../../components/fields";
import type { BatchSummary, Listing } from "../../generated/types";
import { getClassName, t } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";
import { formatShareHeading } from "./gridColumns";
import { changeListing, listing } from "./listing";

type FlagOption = [NonNullable<Listing["flag"]> | "", string];

function formatWithCount(name: string, count: number): string {
  return t("batch.counted", { name, count: formatNumber(count) });
}

/** An empty field sets no limit. */
function LimitField({ limit, name }: { limit: "minimum" | "maximum"; name: string }) {
  const id = useId();
  const inputRef = useRef<HTMLInputElement>(null);
  const value = listing.value[limit];
  // The input is uncontrolled while it has focus, so that incomplete text such as "-" stays.
  useLayoutEffect(() => {
    const input = inputRef.current;
    if (input && input !== document.activeElement) input.value = String(value ?? "");
  }, [value]);
  return (
    <div class="field">
      <label for={id}>{t(`batch.limit_${limit}`, { name })}</label>
      <input
        id={id}
        type="number"
        step="any"
        ref={inputRef}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          changeListing({ [limit]: Number.isFinite(valueAsNumber) ? valueAsNumber : undefined })
        }
      />
    </div>
  );
}

function listFlagOptions(summary: BatchSummary): FlagOption[] {
  const options: FlagOption[] = [
    ["", t("batch.all")],
    ["any", t("batch.flag_any")],
    ["none", t("batch.flag_none")],
    ...summary.flags.map(
      ({ flag, count }): FlagOption => [flag, formatWithCount(t(`batch.flag_${flag}`), count)],
    ),
  ];
  if (summary.score) options.push(["wrong", formatWithCount(t("batch.wrong"), summary.score.errors)]);
  return options;
}

export function Filters({ summary }: { summary: BatchSummary }) {
  const { label, flag } = listing.value;
  const classes = summary.by_class.map((count, index): [string, string] => [
    `${index}`,
    formatWithCount(getClassName(index), count),
  ]);
  const limitName = summary.is_regression ? t("batch.prediction") : `${formatShareHeading(summary)} (%)`;
  return (
    <div class="batch-filters">
      {!summary.is_regression && (
        <SelectField
          label={t("batch.predicted_class")}
          value={`${label ?? ""}`}
          options={[["", t("batch.all")], ...classes]}
          onChange={(index) => changeListing({ label: index ? Number(index) : undefined })}
        />
      )}
      <SelectField
        label={t("batch.flags")}
        value={flag ?? ""}
        options={listFlagOptions(summary)}
        onChange={(selected) => changeListing({ flag: selected || undefined })}
      />
      <LimitField limit="minimum" name={limitName} />
      <LimitField limit="maximum" name={limitName} />
    </div>
  );
}

/** The split: a menu of common ones, and a dialog for any other. */
import { useId, useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { NumberField, SelectField } from "../components/fields";
import type { ResolvedSettings } from "../generated/types";
import { t, translateName } from "../i18n/messages";
import { overviewQuery, target } from "../state/results";
import { selectState } from "../state/store";
import { changeSettings } from "../state/transitions";
import { formatSplit, isShuffled, parseCondition, parseSplit, SPLIT_KINDS, type SplitKind } from "./splits";

const PRESETS = ["cv:5", "cv:10", "blocks:5", "loo", "holdout:0.2", "holdout:0.3", "first:0.1", "last:0.2"];
const secondFile = selectState("second");

interface Draft {
  kind: SplitKind;
  foldCount: number;
  size: number;
  unit: "percent" | "rows";
  column: string;
  value: string;
  seed: number;
  keepsRelatedRows: boolean;
}
type DraftProps = { draft: Draft; update(change: Partial<Draft>): void };

const hasFolds = (kind: string) => kind === "cv" || kind === "blocks";
const hasSize = (kind: string) => ["holdout", "first", "last"].includes(kind);
const getConditionColumns = () =>
  overviewQuery.result.value?.columns.filter((column) => column !== target.value) ?? [];

function createDraft({ split, seed, grouping }: ResolvedSettings): Draft {
  const { kind, argument } = parseSplit(split);
  const size = hasSize(kind) ? Number(argument) : 0.2;
  const condition = kind === "where" ? parseCondition(argument) : undefined;
  return {
    kind: kind === "test" || kind === "archive" ? "cv" : kind,
    foldCount: hasFolds(kind) ? Number(argument) : 5,
    size: size < 1 ? Number((100 * size).toPrecision(12)) : size,
    unit: size < 1 ? "percent" : "rows",
    column: String((condition?.column ?? getConditionColumns()[0])?.number),
    value: condition?.value ?? "",
    seed,
    keepsRelatedRows: grouping === "auto",
  };
}

function serializeDraft({ kind, foldCount, size, unit, column, value }: Draft): string {
  if (hasFolds(kind)) return `${kind}:${foldCount}`;
  if (hasSize(kind)) return `${kind}:${unit === "rows" ? size : Number((size / 100).toPrecision(12))}`;
  if (kind !== "where") return kind;
  // The number keeps the column's name out of links, unless it would be read as another column's name.
  const selected = getConditionColumns().find(({ number }) => String(number) === column);
  return `where:${parseCondition(`${column}=`).column === selected ? column : selected?.name}=${value.trim()}`;
}

function SizeFields({ draft, update, rowCount }: DraftProps & { rowCount: number }) {
  const limits =
    draft.unit === "rows" ? { min: 1, max: rowCount - 1 } : { min: 0.01, max: 99.99, step: "any" as const };
  return (
    <>
      <NumberField
        label={t("settings.test_size")}
        value={draft.size}
        {...limits}
        onChange={(size) => update({ size })}
      />
      <SelectField
        label={t("settings.size_unit")}
        value={draft.unit}
        options={(["percent", "rows"] as const).map((unit) => [unit, t(`settings.unit_${unit}`)])}
        onChange={(unit) => update({ unit })}
      />
    </>
  );
}

function ConditionFields({ draft, update }: DraftProps) {
  const id = useId();
  const columns = getConditionColumns();
  return (
    <>
      <SelectField
        label={t("report.column")}
        value={draft.column}
        options={columns.map(({ number, name }) => [String(number), translateName(name)])}
        onChange={(column) => update({ column })}
      />
      <div class="field">
        <label for={id}>{t("settings.condition_value")}</label>
        <input
          id={id}
          required
          autocomplete="off"
          list={`${id}-values`}
          value={draft.value}
          onInput={(event) => update({ value: event.currentTarget.value })}
        />
        <datalist id={`${id}-values`}>
          {columns
            .find(({ number }) => String(number) === draft.column)
            ?.values.map((value) => (
              <option key={value} value={value} />
            ))}
        </datalist>
      </div>
    </>
  );
}

function SplitDialog({ values, onClose }: { values: ResolvedSettings; onClose(): void }) {
  const [draft, setDraft] = useState(() => createDraft(values));
  const update = (change: Partial<Draft>) => setDraft((current) => ({ ...current, ...change }));
  const submit = (event: Event) => {
    event.preventDefault();
    const grouping = draft.keepsRelatedRows ? "auto" : "none";
    changeSettings({
      split: serializeDraft(draft),
      ...(draft.seed !== values.seed && { seed: draft.seed }),
      ...(grouping !== values.grouping && { grouping }),
    });
    onClose();
  };
  return (
    <Dialog title={t("settings.split_title")} onClose={onClose}>
      <form class="stack split-form" onSubmit={submit}>
        <SelectField
          label={t("settings.split_kind")}
          value={draft.kind}
          options={SPLIT_KINDS.map((kind) => [kind, t(`settings.kind_${kind}`)])}
          onChange={(kind) => update({ kind })}
        />
        <div class="fields">
          {hasFolds(draft.kind) && (
            <NumberField
              label={t("settings.fold_count")}
              value={draft.foldCount}
              min={2}
              max={values.largest_k}
              onChange={(foldCount) => update({ foldCount })}
            />
          )}
          {hasSize(draft.kind) && <SizeFields draft={draft} update={update} rowCount={values.largest_k} />}
          {draft.kind === "where" && <ConditionFields draft={draft} update={update} />}
          {isShuffled(draft.kind) && (
            <NumberField
              label={t("settings.seed")}
              value={draft.seed}
              min={0}
              max={2 ** 32 - 1}
              onChange={(seed) => update({ seed })}
            />
          )}
        </div>
        {draft.kind === "where" && <p class="small-print">{t("settings.condition_help")}</p>}
        {values.relation && (
          <label class="tick">
            <input
              type="checkbox"
              checked={draft.keepsRelatedRows}
              onChange={(event) => update({ keepsRelatedRows: event.currentTarget.checked })}
            />
            {t("settings.keep_related")}
          </label>
        )}
        <button type="submit" class="primary">
          {t("settings.apply")}
        </button>
      </form>
    </Dialog>
  );
}

export function SplitField({ values }: { values: ResolvedSettings }) {
  const [isEditing, setEditing] = useState(false);
  const splits = new Set([...PRESETS, ...(secondFile.value ? ["test"] : []), values.split]);
  return (
    <div class="field-with-link">
      <SelectField
        label={t("settings.split")}
        value={values.split}
        options={[...splits].map((split) => [split, formatSplit(split)])}
        onChange={(split) => changeSettings({ split })}
      />
      <button type="button" class="link" onClick={() => setEditing(true)}>
        {t("settings.customise")}
      </button>
      {isEditing && <SplitDialog values={values} onClose={() => setEditing(false)} />}
    </div>
  );
}

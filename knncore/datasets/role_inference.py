"""Assignment of kinds and roles: from an override, else from the file's declaration, else inferred."""

from typing import NamedTuple

from knncore.datasets.column_inference import MAX_FEW_NUMBERS, ColumnInference
from knncore.datasets.column_stats import TableStats
from knncore.datasets.derived_columns import (
    find_exported_indices,
    find_one_hot_siblings,
    find_predicted_column,
)
from knncore.datasets.group_inference import find_group_columns, has_subject_id_name
from knncore.datasets.image_inference import ImageLayout, find_image_layout
from knncore.datasets.target_inference import TargetRanking, TargetStatus, is_discrete, rank_targets
from knncore.datasets.type_inference import (
    has_date_name,
    has_id_name,
    has_number_name,
    infer_column_kind,
    is_counter,
)
from knncore.io import Table
from knncore.io.options import ColumnOverride, ColumnOverrides, Role
from knncore.progress import track_items

_NAME_SUFFIXES = ("name", "title", "名称", "名稱", "姓名", "名字", "片名", "标题", "標題")
_ASSIGNED_REASONS = ("chosen", "declared")
_PIXEL_OVERRIDE: ColumnOverride = {"kind": "number", "infer_missing": False}


class TableInference(NamedTuple):
    columns: list[ColumnInference]
    """One for each non-empty column."""
    target_status: TargetStatus
    target_candidates: list[tuple[ColumnInference, str]]
    """Each with the suffix of a `dataset.role_` message code. The target is first."""
    has_close_rival: bool
    """Whether the target is inferred, and the second candidate is also a serious one."""
    group_candidate: ColumnInference | None
    """The column that would be the group, had it not been assigned another role."""
    image: ImageLayout | None


def infer_columns(table: Table, table_stats: TableStats, overrides: ColumnOverrides) -> TableInference:
    columns = _infer_kinds(table, table_stats, overrides)
    image = find_image_layout(table, columns)
    pixels = set(image.pixels) if image else set()
    for column in pixels:
        _convert_to_pixel(column, table_stats, _get_override(column, overrides))
    exported_indices = find_exported_indices(table)
    exported = [column for column in columns if column.stats.index in exported_indices]
    for column in exported:
        column.ignore_reason = "exported"
    others = [column for column in columns if column not in pixels and column.ignore_reason != "exported"]
    group_columns = _find_group_candidates(others)
    for column in group_columns:
        column.ignore_reason = "id"
    for column in columns:
        _set_initial_role(column, _get_override(column, overrides))
    prediction = next((column for column in exported if column.stats.index == exported_indices[0]), None)
    ranking = _assign_target(columns, others, prediction, overrides)
    group_candidate = _assign_group(columns, group_columns, overrides)
    candidates = [(ranked.column, ranked.evidence.reason) for ranked in ranking.candidates]
    if candidates:
        for column in find_one_hot_siblings(candidates[0][0], columns):
            if column.reason == "feature":
                column.role, column.reason = "ignore", "one_hot"
    _restore_only_features(columns)
    return TableInference(
        columns, ranking.status, candidates, ranking.has_close_rival, group_candidate, image
    )


def _get_override(column: ColumnInference, overrides: ColumnOverrides) -> ColumnOverride:
    return overrides.get(str(column.stats.index + 1), {})


def _infer_kinds(table: Table, table_stats: TableStats, overrides: ColumnOverrides) -> list[ColumnInference]:
    columns: list[ColumnInference] = []
    is_after_empty_column = False
    for stats in track_items(table_stats.columns):
        heading = table.headings[stats.index].strip()
        override = overrides.get(str(stats.index + 1), {})
        if stats.is_empty and override.get("role") != "label":
            is_after_empty_column |= len(columns) > 1 and not heading
            continue
        if override.get("role") == "label" and (override.get("cuts") or override.get("task") == "regression"):
            override = override | {"kind": "number"}
        column = infer_column_kind(stats, heading, override, table.declared.get(stats.index, {}))
        column.ignore_reason = _get_ignore_reason(
            column, table, is_first=not columns, is_after_empty_column=is_after_empty_column
        )
        if column.ignore_reason == "aside" and columns and _is_next_checkbox(column, columns[-1]):
            column.ignore_reason = None
        columns.append(column)
    return columns


def _is_next_checkbox(column: ColumnInference, previous: ColumnInference) -> bool:
    """Whether `column` is another option of a checkbox question, of which only the first has the heading."""
    return not column.heading and column.is_checkbox and previous.is_checkbox and not previous.ignore_reason


def _convert_to_pixel(column: ColumnInference, table_stats: TableStats, override: ColumnOverride) -> None:
    """A pixel is a number feature, even where its values resemble a counter or a missing-value code."""
    column.ignore_reason = None
    stats = table_stats.columns[column.stats.index]
    if "kind" not in override and (column.kind != "number" or column.stats is not stats):
        column.stats = infer_column_kind(stats, column.heading, _PIXEL_OVERRIDE | override, {}).stats
        column.kind = "number"
    if "kind" not in override:
        column.kind_reason = "pixels"


def _set_initial_role(column: ColumnInference, override: ColumnOverride) -> None:
    declared = column.stats.table.declared.get(column.stats.index, {})
    if "role" in override:
        column.role, column.reason = override["role"], "chosen"
    elif "role" in declared:
        column.role, column.reason = declared["role"], "declared"
    elif column.ignore_reason:
        column.role, column.reason = "ignore", column.ignore_reason


def _get_ignore_reason(
    column: ColumnInference, table: Table, is_first: bool, is_after_empty_column: bool
) -> str | None:
    heading, is_sparse = column.heading, 2 * column.count < table.n_rows
    if not column.count:
        return "blank"
    if is_after_empty_column and (is_sparse or (column.kind != "number" and column.is_mostly_distinct)):
        return "aside"
    if not heading and (
        is_sparse if table.header else 2 * (table.grid.widths > column.stats.index).sum() < table.n_rows
    ):
        return "aside"
    if column.kind_reason == "chosen":
        return "text" if column.kind == "text" else None
    if column.kind_reason == "long_digits":
        return "id"
    if column.kind_reason == "dates" or (has_date_name(column.name) and not column.has_few_values):
        return "date"
    is_integer = column.kind != "number" or column.stats.numbers.is_integer
    if (
        is_integer
        and has_id_name(column.name)
        and (column.distinct_count > MAX_FEW_NUMBERS or not column.has_few_values)
    ):
        return "id"
    if is_integer and is_first and table.header and not heading and column.is_mostly_distinct:
        return "id"  # Row names, as R and pandas write them.
    if column.kind == "text":
        return "postal_code" if column.kind_reason == "postal_code" else "text"
    if column.kind != "number" or not is_integer:
        return None
    if is_counter(column.stats.numbers):
        return "counter"
    if column.is_mostly_distinct and column.count >= 5:
        if has_number_name(column.name):
            return "id"
        # Without a heading, only long integers count as ids, since measurements are also distinct.
        long_count = sum(len(text) >= 6 and text.isdigit() for text in column.stats.sample_values)
        if is_first and not table.header and long_count >= max(20, 0.8 * len(column.stats.sample_values)):
            return "id"
    return None


def _find_group_candidates(columns: list[ColumnInference]) -> list[ColumnInference]:
    """A bare "speaker" in the last column, with no other class to predict, is the target instead."""
    found = find_group_columns(columns)
    if found and found[-1] is columns[-1] and not has_subject_id_name(found[-1]):
        usable = [column for column in columns[:-1] if column.ignore_reason is None]
        if len(usable) > 2 and not any(map(is_discrete, usable)):
            return found[:-1]
    return found


def _keep_latest(
    columns: list[ColumnInference], role: Role, overrides: ColumnOverrides
) -> ColumnInference | None:
    """The column with `role`. Of several, the latest override wins and the others are ignored."""
    order = {number: index for index, number in enumerate(overrides)}
    assigned = [column for column in columns if column.role == role]
    latest = max(
        assigned,
        key=lambda column: order[str(column.stats.index + 1)] if column.reason == "chosen" else -1,
        default=None,
    )
    for column in assigned:
        if column is not latest:
            column.role, column.reason = "ignore", f"other_{role}"
    return latest


def _assign_target(
    columns: list[ColumnInference],
    eligible: list[ColumnInference],
    prediction: ColumnInference | None,
    overrides: ColumnOverrides,
) -> TargetRanking:
    """Infer the target among `eligible`, unless it is assigned. `prediction` is an export's column."""
    target = _keep_latest(columns, "label", overrides)
    if target is None:
        eligible = [column for column in eligible if column.reason not in _ASSIGNED_REASONS]
        usable = [column for column in eligible if column.ignore_reason in (None, "text", "aside")]
        if prediction and prediction.count and (target := find_predicted_column(prediction, usable)):
            target.role, target.reason = "label", "label_exported"
    ranking = rank_targets(eligible)
    if target:
        return ranking.with_target(target)
    if ranking.candidates:
        best = ranking.candidates[0]
        best.column.role, best.column.reason = "label", best.evidence.reason
    return ranking


def _assign_group(
    columns: list[ColumnInference], candidates: list[ColumnInference], overrides: ColumnOverrides
) -> ColumnInference | None:
    """Infer the group unless it is assigned. Return the first candidate if an override set it aside."""
    candidates = [column for column in candidates if column.role != "label"]
    if _keep_latest(columns, "group", overrides) or not candidates:
        return None
    if candidates[0].reason == "chosen":
        return candidates[0]
    candidates[0].role, candidates[0].reason = "group", "group"
    return None


def _restore_only_features(columns: list[ColumnInference]) -> None:
    """Use the row counters as features if there are no others."""
    if not any(column.role == "feature" for column in columns):
        for column in columns:
            if column.reason == "counter":
                column.role, column.reason = "feature", "feature"


def find_name_column(columns: list[ColumnInference]) -> ColumnInference | None:
    """The column that best identifies a row: one with a heading such as Name, else text, else an id."""
    ignored = [column for column in columns if column.role in ("ignore", "group")]
    texts = [
        column
        for column in ignored
        if column.kind == "text" and column.ignore_reason not in ("aside", "date", "blank", "exported")
    ]
    named = [
        column
        for column in ignored
        if column.kind != "number" and column.heading.casefold().endswith(_NAME_SUFFIXES)
    ]
    ids = [column for column in ignored if column.ignore_reason == "id"]
    return next(iter(named + texts + ids), None)

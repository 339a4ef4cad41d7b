"""Construction of one Column from its inference: the encoder, the summary and the values."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.categories import SpellingRules, group_spellings, is_case_significant
from knncore.datasets.column import Column
from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.column_notes import (
    get_marker_notes,
    get_number_notes,
    get_ordinal_notes,
    get_spelling_notes,
)
from knncore.datasets.column_stats import ColumnStats
from knncore.datasets.encoders import CategoryEncoder, DateEncoder, OrdinalEncoder
from knncore.datasets.number_stats import MAX_BINS
from knncore.datasets.ordinal_scales import infer_order, sort_naturally
from knncore.errors import InputError
from knncore.io.options import ColumnOverride
from knncore.messages import message

MAX_ORDINAL_LEVELS = 200


class EncodedColumn(NamedTuple):
    column: Column
    values: NDArray[Any] | None
    """Numbers with NaN for missing cells, category codes with -1 for missing cells, or None for text."""


def build_column(inference: ColumnInference, name: str, override: ColumnOverride) -> EncodedColumn:
    stats, kind, kind_reason, role = inference.stats, inference.kind, inference.kind_reason, inference.role
    if role == "label" or (kind == "text" and role == "feature"):
        kind, kind_reason = "category", kind_reason if kind == "category" else f"as_{role}"
    elif isinstance(stats.encoder, DateEncoder):
        kind_reason = "days"
    create_column = partial(
        Column,
        number=stats.index + 1,
        name=name,
        kind=kind,
        role=role,
        reason=message(f"dataset.role_{inference.reason}"),
        kind_reason=message(f"dataset.kind_{kind_reason}"),
    )
    if kind == "number":
        notes = get_marker_notes(inference, name, stats.numbers.marker_counts, override)
        notes += get_number_notes(inference, name, override)
        column = create_column(histogram=stats.numbers.histogram, notes=notes, **_summarize_numbers(stats))
        return EncodedColumn(column, stats.numbers.values)
    marker_counts = stats.texts.marker_counts
    if kind == "text":
        missing_count = stats.n_rows - inference.count
        encoder = CategoryEncoder(markers=stats.encoder.markers)
        return EncodedColumn(
            create_column(encoder=encoder, missing=missing_count, marker_counts=marker_counts), None
        )
    encoder, groups = _fit_category_encoder(stats, override)
    spellings = [text for group in groups for text in group]
    notes = get_marker_notes(inference, name, marker_counts, override)
    notes += get_spelling_notes(name, groups, "merge_case" not in override)
    create_column = partial(
        create_column, case_varies=len({text.casefold() for text in spellings}) < len(spellings)
    )
    if role != "label" and (order := _get_order(encoder, name, kind_reason, override)):
        levels = CategoryEncoder(
            markers=encoder.markers, categories=tuple(order), spelling_rules=encoder.spelling_rules
        )
        stats = stats.with_encoder(OrdinalEncoder(markers=encoder.markers, levels=levels))
        positions = stats.numbers.values
        counts = np.bincount(positions[~np.isnan(positions)].astype(np.intp), minlength=len(order))
        column = create_column(
            kind="ordinal",
            kind_reason=message("dataset.kind_chosen" if kind_reason == "chosen" else "dataset.kind_ordered"),
            notes=notes + get_ordinal_notes(stats, name),
            **_summarize_numbers(stats),
            **_summarize_categories(order, counts),
        )
        return EncodedColumn(column, positions)
    codes = encoder.encode_texts(stats.texts.unique)[0][stats.texts.inverse]
    counts = np.bincount(codes + 1, minlength=len(groups) + 1)
    column = create_column(
        encoder=encoder,
        missing=int(counts[0]),
        marker_counts=marker_counts,
        notes=notes,
        **_summarize_categories(list(encoder.categories), counts[1:]),
    )
    return EncodedColumn(column, codes)


def _summarize_numbers(stats: ColumnStats) -> dict[str, Any]:
    numbers = stats.numbers
    fields = {
        "encoder": stats.encoder,
        "missing": stats.n_rows - numbers.count,
        "marker_counts": numbers.marker_counts,
    }
    if numbers.count:
        fields.update(mean=numbers.mean, low=numbers.minimum, high=numbers.maximum)
    return fields


def _summarize_categories(categories: list[str], counts: NDArray[np.intp]) -> dict[str, Any]:
    most_frequent = sorted(np.argsort(-counts, kind="stable")[:MAX_BINS].tolist())
    return {"histogram": counts[most_frequent].tolist(), "bars": [categories[code] for code in most_frequent]}


def _fit_category_encoder(
    stats: ColumnStats, override: ColumnOverride
) -> tuple[CategoryEncoder, list[list[str]]]:
    """The encoder, and the spellings of each of its categories."""
    value_counts = stats.texts.value_counts
    is_declared = stats.index in stats.table.missing_markers and "kind" in stats.table.declared.get(
        stats.index, {}
    )
    merge_case = override.get("merge_case")
    if merge_case is None:
        texts = [text for text, _ in value_counts]
        # Declared values that differ in case are distinct by definition.
        has_declared_variants = is_declared and len(set(map(str.casefold, texts))) < len(set(texts))
        merge_case = not has_declared_variants and not is_case_significant(texts)
    rules = SpellingRules(merge_case, override.get("merge_spellings", not is_declared))
    groups = group_spellings(value_counts, rules)
    categories = tuple(group[0] for group in groups)
    return CategoryEncoder(markers=stats.encoder.markers, categories=categories, spelling_rules=rules), groups


def _get_order(
    encoder: CategoryEncoder, name: str, kind_reason: str, override: ColumnOverride
) -> list[str] | None:
    """The levels in ascending order, or None if the column is not ordinal."""
    if override.get("kind", "ordinal" if "order" in override else None) != "ordinal":
        return infer_order(encoder.categories) if kind_reason == "repeating" else None
    order = [text.strip() for text in override.get("order", ()) if text.strip()]
    order = order or infer_order(encoder.categories) or sort_naturally(encoder.categories)
    if len(order) > MAX_ORDINAL_LEVELS:
        raise InputError("dataset.too_many_levels", column=name, count=len(order), limit=MAX_ORDINAL_LEVELS)
    keys = list(map(encoder.spelling_rules.get_key, order))
    if repeated := [text for index, text in enumerate(order) if keys[index] in keys[:index]]:
        raise InputError("dataset.repeated_level", column=name, value=repeated[0])
    return order

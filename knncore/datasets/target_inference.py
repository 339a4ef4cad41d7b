"""Ranking of the columns that could be the target, by their names, positions and values."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from knncore.datasets import target_names
from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.number_stats import DISTINCT_SAMPLE_SIZE
from knncore.datasets.target_encoding import is_continuous

TargetStatus = Literal["certain", "likely", "ambiguous"]

MAX_CANDIDATES = 8
_CERTAIN_SCORE = 7.0
"""Only a name gives this score."""
_CLEAR_SCORE = 3.0
_CLEAR_MARGIN = 1.0
_RIVAL_SCORE = 2.5
_SUPPORT_WEIGHT = 0.25
"""The weight of each piece of evidence other than the strongest."""
_ATTRIBUTE_PENALTY = 2.5
_IMPLAUSIBLE_PENALTY = 10.0
_MAX_MODE_SHARE = 0.9
_MIN_RARE_CLASS_SIZE = 10


class Evidence(NamedTuple):
    score: float
    reason: str
    """The suffix of a `dataset.role_` message code."""


class RankedColumn(NamedTuple):
    column: ColumnInference
    score: float
    evidence: Evidence
    """The strongest evidence."""


class TargetRanking(NamedTuple):
    candidates: list[RankedColumn]
    """At most MAX_CANDIDATES, best first."""
    status: TargetStatus

    @property
    def has_close_rival(self) -> bool:
        if self.status == "certain" or len(self.candidates) < 2:
            return False
        best, second = self.candidates[:2]
        is_close = second.score >= max(_RIVAL_SCORE, best.score / 2)
        return self.status == "ambiguous" or is_close

    def with_target(self, target: ColumnInference) -> TargetRanking:
        """The ranking with `target`, which has its role already, in first position."""
        first = RankedColumn(target, math.inf, Evidence(math.inf, target.reason))
        others = [ranked for ranked in self.candidates if ranked.column is not target]
        return TargetRanking([first, *others][:MAX_CANDIDATES], "certain")


class _Layout(NamedTuple):
    """The columns that stand out from the others by position or by type."""

    first: ColumnInference | None
    last: ColumnInference | None
    """The last plausible column."""
    is_last_plausible: bool
    """False if `last` is followed by a column that is free text, nearly constant or mostly missing."""
    only_discrete: ColumnInference | None
    only_text: ColumnInference | None
    has_coordinates: bool
    """Whether a column is named x, so that y may be the other coordinate."""


def rank_targets(columns: list[ColumnInference]) -> TargetRanking:
    """Rank `columns`, which are in table order. An ignored column can win only by its name."""
    usable = [column for column in columns if column.ignore_reason in (None, "text")]
    layout = _find_layout(usable)
    # The later of two columns with equal scores ranks first.
    scored = [ranked for column in reversed(columns) if (ranked := _score_column(column, layout))]
    scored.sort(key=lambda ranked: -ranked.score)
    # Counting values is the costly part, so it stops once there are enough candidates.
    candidates = list(islice(filter(_is_eligible, scored), MAX_CANDIDATES))
    if not candidates:
        fallback = Evidence(-_IMPLAUSIBLE_PENALTY, "label_last")
        remaining = [RankedColumn(column, fallback.score, fallback) for column in reversed(usable)]
        remaining.sort(key=lambda ranked: ranked.column.kind != "category")
        return TargetRanking(remaining[:MAX_CANDIDATES], "ambiguous")
    return TargetRanking(candidates, _get_status(candidates, layout))


def is_discrete(column: ColumnInference) -> bool:
    """Whether the column's values could be classes."""
    return column.has_few_values and not is_continuous(column)


def is_plausible_target(column: ColumnInference) -> bool:
    """False for free text, and for a column that is mostly missing or nearly constant."""
    if 2 * column.count < column.stats.n_rows or not (column.has_few_values or column.kind == "number"):
        return False
    # Where that many sampled values differ, none dominates, and a long column needn't be sorted.
    if column.kind == "number" and column.distinct_count > min(column.count, DISTINCT_SAMPLE_SIZE) / 5 + 1:
        return True
    counts = np.sort(column.value_counts)
    if len(counts) < 2:
        return False
    if counts[-1] <= _MAX_MODE_SHARE * counts.sum():
        return True
    # A rare class is one value that recurs, whereas an image's corner has a scatter of values.
    other_count = counts[:-1].sum()
    return bool(counts[-2] >= _MIN_RARE_CLASS_SIZE and 2 * counts[-2] >= other_count)


def _is_eligible(ranked: RankedColumn) -> bool:
    """A named target may be mostly missing, as in a sheet whose other rows are to be predicted."""
    return ranked.evidence.score >= _CERTAIN_SCORE or is_plausible_target(ranked.column)


def _get_status(candidates: list[RankedColumn], layout: _Layout) -> TargetStatus:
    best = candidates[0]
    if best.evidence.score >= _CERTAIN_SCORE:
        return "certain"
    is_clearly_first = len(candidates) == 1 or (
        best.score >= _CLEAR_SCORE and best.score - candidates[1].score >= _CLEAR_MARGIN
    )
    return "likely" if is_clearly_first or layout.is_last_plausible else "ambiguous"


def _find_layout(usable: list[ColumnInference]) -> _Layout:
    def find_only(columns: Iterator[ColumnInference]) -> ColumnInference | None:
        found = list(islice(filter(is_plausible_target, columns), 2))
        return found[0] if len(found) == 1 else None

    last = next(filter(is_plausible_target, reversed(usable)), None)
    return _Layout(
        first=next((column for column in usable if column.kind != "text"), None),
        last=last,
        is_last_plausible=last is not None and last is usable[-1],
        only_discrete=find_only(filter(is_discrete, usable)),
        only_text=find_only(column for column in usable if column.kind == "category"),
        has_coordinates=any(column.name == "x" for column in usable),
    )


def _score_column(column: ColumnInference, layout: _Layout) -> RankedColumn | None:
    evidence = list(_iter_name_evidence(column, layout)) if column.name else []
    if column.ignore_reason is None:
        evidence += _iter_layout_evidence(column, layout)
    if not evidence:
        return None
    strongest = max(evidence)
    score = strongest.score + _SUPPORT_WEIGHT * (sum(each.score for each in evidence) - strongest.score)
    if column.name and target_names.is_attribute_name(column.name):
        score -= _ATTRIBUTE_PENALTY
    return RankedColumn(column, score, strongest)


def _iter_name_evidence(column: ColumnInference, layout: _Layout) -> Iterator[Evidence]:
    name, is_last = column.name, column is layout.last
    if (rank := target_names.get_explicit_rank(name)) is not None:
        yield Evidence(100 - 10 * rank, "label_name")
    if column.ignore_reason not in (None, "text") or (name == "y" and layout.has_coordinates and not is_last):
        return
    if name == "class" and (column.has_few_values or column.kind != "number"):
        yield Evidence(_CERTAIN_SCORE + 1, "label_name")
    if column.has_few_values and (rank := target_names.get_conventional_rank(name)) is not None:
        yield Evidence(80 - 2 * rank, "label_name")
    elif is_discrete(column):
        yield from _iter_class_name_evidence(column, is_last)
    elif column.kind == "number":
        if name in target_names.NUMERIC_TARGET_NAMES or name.endswith(" target"):
            yield Evidence(_CERTAIN_SCORE + 2 * is_last, "label_name")
        elif target_names.is_amount_name(name):
            yield Evidence(6.9 if is_last else 2.2, "label_hint")


def _iter_class_name_evidence(column: ColumnInference, is_last: bool) -> Iterator[Evidence]:
    name = column.name
    if is_last and target_names.is_outcome_name(name):
        # A rating in the last column doesn't outrank an event named elsewhere.
        yield Evidence(
            12 if target_names.is_event_name(name) or column.distinct_count == 2 else 9, "label_name"
        )
    elif target_names.is_event_name(name) and column.distinct_count <= 3:
        yield Evidence(11, "label_name")
    elif name.endswith(" class"):
        yield Evidence(_CERTAIN_SCORE, "label_name")
    elif name in target_names.AMBIGUOUS_NAMES:
        yield Evidence(_CERTAIN_SCORE if is_last else 5.5, "label_name")
    elif target_names.is_outcome_name(name):
        yield Evidence(2.5, "label_hint")


def _iter_layout_evidence(column: ColumnInference, layout: _Layout) -> Iterator[Evidence]:
    if not is_discrete(column):
        if column is layout.last:
            yield Evidence(3 if layout.is_last_plausible else 1.5, "label_last_number")
        elif column.kind == "number":
            yield Evidence(0, "label_number")
        return
    yield Evidence(1, "label_few")
    if column is layout.only_text:
        yield Evidence(6 if column is layout.last and layout.is_last_plausible else 4.5, "label_only_text")
    elif column is layout.only_discrete:
        yield Evidence(3.5, "label_only_few")
    if column is layout.last:
        is_typical = column.kind == "category" or column.distinct_count == 2
        yield Evidence(4 + is_typical if layout.is_last_plausible else 1.5, "label_last_few")
    elif column is layout.first:
        # Without headings, the target is the first column nearly as often as the last.
        has_headings = column.stats.table.header
        yield Evidence(1.5 if has_headings else 3, "label_first")

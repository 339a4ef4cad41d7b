"""The metadata of one column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from knncore.datasets.encoders import CategoryEncoder, Encoder, NumberEncoder, OrdinalEncoder
from knncore.io.options import ColumnOverride, Kind, Role
from knncore.messages import Message


@dataclass(frozen=True)
class Column:
    number: int
    """The 1-based position in the table."""
    name: str
    kind: Kind
    role: Role
    reason: Message
    """The reason for `role`."""
    kind_reason: Message
    encoder: Encoder
    """For an ignored text column, a CategoryEncoder without categories."""
    missing: int
    """The number of missing cells."""
    marker_counts: Mapping[str, int]
    """The number of cells that each non-empty marker made missing."""
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    histogram: list[int] = field(default_factory=list)
    """Row counts in equal bins from `low` to `high`, or of the categories in `bars`."""
    bars: list[str] = field(default_factory=list)
    """The most frequent categories."""
    case_varies: bool = False
    """Whether any spellings differ only in letter case, so that `merge_case` has an effect."""
    notes: Sequence[Message] = ()
    """What was inferred about the cells. `Dataset.notes` includes those of the first used columns."""

    @property
    def is_numeric(self) -> bool:
        """Whether distances use the difference of the values, rather than their equality."""
        return self.kind in ("number", "ordinal")

    @property
    def values(self) -> list[str]:
        """The categories by code, or an ordinal column's levels in order. Empty for a number column."""
        encoder = self._category_encoder
        return list(encoder.categories) if encoder else []

    @property
    def merge_case(self) -> bool:
        encoder = self._category_encoder
        return encoder.spelling_rules.merge_case if encoder else True

    @property
    def _category_encoder(self) -> CategoryEncoder | None:
        encoder = self.encoder.levels if isinstance(self.encoder, OrdinalEncoder) else self.encoder
        return encoder if isinstance(encoder, CategoryEncoder) else None

    @property
    def has_named_values(self) -> bool:
        """Whether values are written as text, such as categories, levels and dates, and not as numbers."""
        return not isinstance(self.encoder, NumberEncoder)

    def format_value(self, value: float) -> str:
        """The text for an encoded value, as it would be typed in a case. NaN gives ""."""
        return self.encoder.format_value(value)

    def to_override(self) -> ColumnOverride:
        """The override that reproduces this column's role and encoding without inference."""
        result: ColumnOverride = {"role": self.role}
        if self.role == "feature":
            result["kind"] = self.kind
        elif self.role == "label":
            result["task"] = "regression" if self.is_numeric else "classification"
        return result if self.role == "ignore" else result | self.encoder.to_override()

"""The evaluation defaults of version 1, as explicit settings."""

from contextlib import suppress

from knncore.errors import InputError
from knncore.experiment.sources import load_dataset
from knncore.serialization.snapshot import Snapshot, restore_state

# Version 1 started with z-scores if a column's central 98% spanned less than this share of its range.
_MIN_CENTRAL_RANGE = 0.2


def migrate_evaluation(snapshot: Snapshot) -> None:
    """Version 1 had no groups, no positive class and no robust scaling. Call this last: it reads the data."""
    snapshot.values |= {"grouping": "none", "positive": ""}
    if (
        snapshot.values.get("origin") != "tuned"
        or "source" not in snapshot.files
        or "sample" in snapshot.values
    ):
        return
    with suppress(InputError):  # Opening the state reports it.
        dataset = load_dataset(restore_state(snapshot, "en")["source"])
        if dataset.sample:
            return
        stats = dataset.feature_stats
        central_range = stats.last_percentile - stats.first_percentile
        has_outliers = (central_range < _MIN_CENTRAL_RANGE * (stats.high - stats.low)).any()
        is_mixed = stats.is_number.any() and any(len(codes) > 1 for codes in stats.seen.values())
        snapshot.values["tuning-scale"] = "zscore" if has_outliers or is_mixed else "minmax"

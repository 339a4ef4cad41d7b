"""Upgrades of stored snapshots. Each writes down, as explicit options, a default that has since changed."""

from knncore.serialization.snapshot import Snapshot
from knncore.serialization.version_1_cells import migrate_cell_conventions
from knncore.serialization.version_1_evaluation import migrate_evaluation
from knncore.serialization.version_1_rows import migrate_read_options


def migrate_snapshot(snapshot: Snapshot, version: int) -> None:
    """Upgrade `snapshot` in place from `version` to the current one, so that it keeps its results."""
    # A sample's rows and starting settings never change, so a link to one needs no upgrade.
    if version == 1 and ("sample" not in snapshot.values or snapshot.files):
        _upgrade_version_1(snapshot)


def _upgrade_version_1(snapshot: Snapshot) -> None:
    """Version 1 already stored every role, kind and model setting."""
    snapshot.has_typical_case = True
    migrate_read_options(snapshot)
    migrate_cell_conventions(snapshot)
    _keep_version_1_classes(snapshot)
    migrate_evaluation(snapshot)


def _keep_version_1_classes(snapshot: Snapshot) -> None:
    """Every target was a set of classes. No group is inferred, since every role is stored."""
    for override in snapshot.values.get("columns", {}).values():
        if override.get("role") == "label":
            override["task"] = "classification"

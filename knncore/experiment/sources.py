"""Loading the table and the dataset that a `Source` describes."""

from pathlib import Path

from knncore.datasets import Dataset, build_dataset
from knncore.datasets.edits import apply_edits
from knncore.datasets.samples import SAMPLES, Sample, recognize_sample
from knncore.errors import InputError
from knncore.experiment.config import InputFile, Source
from knncore.io import Table, load_bytes
from knncore.io.options import ColumnOverrides
from knncore.progress import track_range


def read_input_file(path: Path) -> InputFile:
    """`path` is a file, or a directory of text bitmaps or with one table."""
    return InputFile(path.name or path.resolve().name, load_bytes(path))


def load_table(source: Source) -> tuple[Table, Sample | None]:
    """The table, and the built-in sample or recognized file that it is."""
    if "file" in source:
        table = source["file"].read_table(source.get("reading", {}))
        sample = recognize_sample(table)
        return (sample.table() if sample else table), sample
    name = source.get("sample", "")
    if name not in SAMPLES:
        raise InputError("study.no_such_sample", name=name, samples=list(SAMPLES))
    return SAMPLES[name].table(), SAMPLES[name]


def merge_overrides(sample: Sample | None, chosen: ColumnOverrides) -> ColumnOverrides:
    """The user's overrides on top of the sample's. A chosen target replaces the sample's."""
    has_target = any(override.get("role") == "label" for override in chosen.values())
    preset = sample.columns if sample else {}
    return {n: o for n, o in preset.items() if not (has_target and o.get("role") == "label")} | chosen


def load_dataset(source: Source) -> Dataset:
    with track_range(0, 0.5):
        table, sample = load_table(source)
    with track_range(0.5, 1):
        stats = None if sample else source["file"].read_with_stats(source.get("reading", {}))[1]
        dataset = build_dataset(table, merge_overrides(sample, source.get("columns", {})), sample, stats)
    return apply_edits(dataset, source.get("edits", []))

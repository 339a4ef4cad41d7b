"""The options that several commands share, and their conversion to plain data."""

import argparse
import csv
import math
from contextlib import suppress
from functools import partial
from typing import Any, cast, get_args

from knncore.evaluation.tasks import TaskName
from knncore.experiment.config import Settings
from knncore.io.options import ColumnOverride, Cuts, MergedCells, ReadOptions
from knncore.neighbors.params import DEFAULT_PARAMS, DEFAULT_SEED, DEFAULT_SPLIT, Metric, Scale, Weights
from knncore.serialization.schema import DECIMALS, SEPARATORS

SECOND_PREFIX = "second-"
COLUMN_OPTIONS: dict[str, tuple[ColumnOverride, str]] = {
    "as-number": ({"kind": "number"}, "read these as numbers, or dates as days"),
    "as-category": ({"kind": "category"}, "read these as categories"),
    "as-text": ({"kind": "text"}, "read these as text, which stays out of the distance"),
    "merge-case": ({"merge_case": True}, "count spellings that differ only in letter case as one value"),
    "keep-case": ({"merge_case": False}, "keep such spellings apart"),
    "keep-spellings": ({"merge_spellings": False}, "keep very_low apart from very low, and True from 1"),
    "keep-empty": ({"empty_as_zero": False}, "among 1s, read an empty cell as missing and not as 0"),
    "plain-numbers": ({"plain_numbers": True}, "don't convert limits, units and durations"),
    "fractions": ({"fractions": True}, "0.62 means 62%%"),
    "percent-points": ({"fractions": False}, "62 means 62%%"),
    "day-first": ({"day_first": True}, "03/04/2026 is in April"),
    "month-first": ({"day_first": False}, "03/04/2026 is in March"),
}
"""Each option that applies one override to a list of columns, with its help text."""


def parse_list(text: str) -> list[str]:
    """Comma-separated names. A name that contains a comma goes in double quotes."""
    return [name for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number of 0 or more, got {text!r}")
    return int(text)


def _parse_cuts(text: str) -> Cuts:
    if text == "median":
        return "median"
    with suppress(ValueError):
        if all(map(math.isfinite, cuts := sorted({*map(float, text.split(","))}))):
            return cuts
    raise argparse.ArgumentTypeError(f"expected median, or numbers such as 10,20, got {text!r}")


def _add_read_arguments(parser: argparse.ArgumentParser, title: str, prefix: str) -> None:
    add = parser.add_argument_group(f"reading {title} (guessed unless given)").add_argument
    add(f"--{prefix}sheet", metavar="S", help="a workbook's sheet, by name or number")
    add(f"--{prefix}encoding", metavar="E", help="such as gb18030, cp950 or cp932")
    add(f"--{prefix}header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add(f"--{prefix}separator", choices=SEPARATORS)
    add(f"--{prefix}decimal", choices=DECIMALS)
    for position, description in {
        "title": "at the top",
        "subheader": "below the header",
        "footer": "at the bottom",
    }.items():
        add(f"--{prefix}{position}-rows", type=_parse_count, metavar="N", help=f"rows to skip {description}")
    add(
        f"--{prefix}keep-extras",
        action=argparse.BooleanOptionalAction,
        help="keep repeated headers, rows of side comments and ARFF instance weights",
    )
    add(f"--{prefix}merged-cells", choices=get_args(MergedCells), help="which merged cells fill their rows")


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a table of labelled rows, a directory of text images, or a project"
    )
    add = parser.add_argument_group("columns (C is a name, or a number from 1)").add_argument
    add("--label", metavar="C", help="the column to predict")
    add("--task", choices=get_args(TaskName), help="predict it as classes, or as a number")
    add("--cuts", metavar="median|N,N", type=_parse_cuts, help="cut that number into classes at these values")
    add("--group", metavar="C", help="rows with the same value here stay on one side of every split")
    add("--no-group", action="store_true", help="split with no regard to groups, copied rows or row order")
    add_list = partial(add, type=parse_list, action="extend", default=[])
    add_list("--features", metavar="C,C", help="the only columns that count in the distance")
    add_list("--ignore", metavar="C,C", help="columns to leave out")
    for name, (_, description) in COLUMN_OPTIONS.items():
        add_list(f"--{name}", metavar="C,C", help=description)
    add("--as-ordinal", metavar="C[=a<b<c]", action="append", default=[], help="read this as ordered values")
    add_list("--missing", metavar="V,V", help="values that mean missing: -9 in every column, or C=0 in one")
    add_list("--not-missing", metavar="V,V", help="values that don't, such as NA, or C=999")
    add("--image-shape", metavar="HxW", help="each row is an image, such as 28x28, or none")
    _add_read_arguments(parser, "FILE", "")


def add_second_file_arguments(parser: argparse.ArgumentParser) -> None:
    _add_read_arguments(parser, "the second file", SECOND_PREFIX)
    for name, description in (
        ("missing", "further values that mean missing"),
        ("not-missing", "values that don't"),
    ):
        parser.add_argument(f"--{SECOND_PREFIX}{name}", metavar="V,V", type=parse_list, help=description)


def add_output_argument(parser: argparse.ArgumentParser, content: str) -> None:
    description = f"save {content}, as .csv or .xlsx; - is CSV on standard output"
    parser.add_argument("-o", dest="output", metavar="OUT", help=description)


def add_positive_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--positive", metavar="CLASS", help="the class to look for (default: a rare one of two)"
    )


def add_model_arguments(parser: argparse.ArgumentParser, has_k: bool = True) -> None:
    group, default = parser.add_argument_group("model"), DEFAULT_PARAMS
    add = group.add_argument
    if has_k:
        add("-k", type=int, metavar="N", help=f"how many neighbours vote (default: {default.k})")
    add("--metric", choices=get_args(Metric), help=f"the distance (default: {default.metric})")
    add("-p", type=float, help=f"Minkowski's power (default: {default.p:g})")
    add(
        "--weights",
        choices=get_args(Weights),
        help=f"equal votes, or nearer counts more (default: {default.weights})",
    )
    add("--scale", choices=get_args(Scale), help=f"default: {default.scale}, unless the data needs another")
    add_positive_argument(group)
    add(
        "--threshold", type=float, metavar="T", help="predict that class from this vote share up, from 0 to 1"
    )


def add_split_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("testing")
    rows = group.add_mutually_exclusive_group()
    rows.add_argument(
        "--split",
        help="cv:5, blocks:5, loo, where:C=V, or holdout:, first: or last: with a fraction or a row count "
        f"(default: {DEFAULT_SPLIT}, unless the data needs another)",
    )
    rows.add_argument("--test", metavar="FILE", help="test on a second file's rows")
    group.add_argument(
        "--seed", type=int, metavar="N", help=f"shuffles holdout and cv (default: {DEFAULT_SEED})"
    )
    add_second_file_arguments(parser)


def get_read_options(options: argparse.Namespace, prefix: str = "") -> ReadOptions:
    # The training file's markers may name a column, so they are applied with the column options.
    keys = [key for key in ReadOptions.__annotations__ if prefix or key not in ("missing", "not_missing")]
    given: dict[str, Any] = {key: getattr(options, (prefix + key).replace("-", "_"), None) for key in keys}
    given |= {"separator": SEPARATORS.get(given["separator"]), "decimal": DECIMALS.get(given["decimal"])}
    return cast(ReadOptions, {key: value for key, value in given.items() if value is not None})


def get_settings(options: argparse.Namespace) -> Settings:
    given = {key: getattr(options, key, None) for key in Settings.__annotations__}
    given["grouping"] = "none" if options.no_group else None if options.group is None else "auto"
    return cast(Settings, {key: value for key, value in given.items() if value is not None})

"""The built-in samples. Each sample's title, story and credit are in messages/samples.toml."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knncore.datasets.samples import dating, simulated
from knncore.datasets.samples.added import load_added_samples
from knncore.io import Table, read_text
from knncore.io.options import ColumnOverrides


@dataclass(frozen=True)
class Sample:
    id: str
    table: Callable[[], Table]
    """Reads the table, on every call."""
    columns: ColumnOverrides
    settings: dict[str, Any]
    case: dict[str, str]
    """An example to classify, by column number."""
    axes: tuple[int, int]
    """The column numbers to plot."""
    names: dict[str, str]
    """The message code that translates each column name and category."""


def _create_csv_loader(get_text: Callable[[], str]) -> Callable[[], Table]:
    return lambda: read_text(get_text(), {"header": True, "separator": ","})


def _create_file_loader(name: str) -> Callable[[], Table]:
    return _create_csv_loader(lambda: Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _read_digits_csv() -> str:
    from knncore.datasets.samples.digits import read_csv

    return read_csv()


def _map_message_codes(*words: str) -> dict[str, str]:
    codes = (
        "".join(character if character.isalnum() else "_" for character in word.lower()) for word in words
    )
    return {word: f"samples.name_{code}" for word, code in zip(words, codes, strict=True)}


_BUILT_IN_SAMPLES = [
    Sample(
        id="movies",
        table=_create_file_loader("movies.csv"),
        columns={"1": {"kind": "text", "role": "ignore"}, "4": {"role": "label"}},
        settings={"k": 3, "scale": "none", "split": "loo"},
        case={"2": "18", "3": "90"},
        axes=(2, 3),
        names=_map_message_codes("title", "fights", "kisses", "genre", "Romance", "Action")
        | _map_message_codes("California Man", "He's Not Really into Dudes", "Beautiful Woman")
        | _map_message_codes("Kevin Longblade", "Robo Slayer 3000", "Amped II"),
    ),
    Sample(
        id="dating",
        table=_create_csv_loader(lambda: dating.simulate_csv(seed=0)),
        columns={"2": {"not_missing": ["0"]}, "4": {"role": "label"}},
        settings={"k": 3, "scale": "minmax", "split": "first:0.1"},
        case={"1": "10000", "2": "10", "3": "0.5"},
        axes=(1, 2),
        names=_map_message_codes(*dating.COLUMNS, *dating.CLASS_PARAMS),
    ),
    Sample(
        id="points",
        table=_create_file_loader("points.csv"),
        columns={"1": {"role": "feature"}, "2": {"role": "feature"}, "3": {"role": "label"}},
        settings={"k": 3, "scale": "none", "split": "loo"},
        case={"1": "0", "2": "0"},
        axes=(1, 2),
        names=_map_message_codes("class"),
    ),
    Sample(
        id="iris",
        table=_create_file_loader("iris.csv"),
        columns={"5": {"role": "label"}},
        settings={"k": 5, "scale": "minmax", "split": "cv:5"},
        case={"1": "6.1", "2": "2.8", "3": "4.9", "4": "1.6"},
        axes=(3, 4),
        names=_map_message_codes("sepal length", "sepal width", "petal length", "petal width", "species")
        | _map_message_codes("setosa", "versicolor", "virginica"),
    ),
    Sample(
        id="penguins",
        table=_create_file_loader("penguins.csv"),
        columns={"1": {"role": "label"}, "8": {"role": "ignore"}},
        settings={"k": 5, "scale": "zscore", "split": "cv:5"},
        case={"2": "Dream", "3": "43.5", "4": "18", "5": "194", "6": "3700", "7": "female"},
        axes=(3, 5),
        names=_map_message_codes("species", "island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm")
        | _map_message_codes("body_mass_g", "sex", "year", "Adelie", "Chinstrap", "Gentoo")
        | _map_message_codes("Biscoe", "Dream", "Torgersen", "female", "male"),
    ),
    Sample(
        id="churn",
        table=_create_csv_loader(lambda: simulated.simulate_churn_csv(seed=0)),
        columns={"3": {"role": "label"}},
        settings={"k": 25, "scale": "minmax", "split": "cv:5"},
        case={"1": "10", "2": "75"},
        axes=(1, 2),
        names=_map_message_codes("months as customer", "monthly bill", "outcome", "stayed", "cancelled"),
    ),
    Sample(
        id="rents",
        table=_create_csv_loader(lambda: simulated.simulate_rents_csv(seed=0)),
        columns={"3": {"role": "label"}},
        settings={"k": 5, "scale": "minmax", "split": "cv:5"},
        case={"1": "60", "2": "2"},
        axes=(1, 2),
        names=_map_message_codes("floor area", "distance to centre", "rent"),
    ),
    Sample(
        id="digits",
        table=_create_csv_loader(_read_digits_csv),
        columns={"65": {"role": "label"}},
        settings={"k": 3, "scale": "none", "split": "cv:5"},
        case={},
        axes=(27, 37),
        names=_map_message_codes("digit"),
    ),
]
SAMPLES = {
    sample.id: sample
    for sample in [*_BUILT_IN_SAMPLES, *(Sample(**fields) for fields in load_added_samples())]
}


def recognize_sample(table: Table) -> Sample | None:
    """The book's own dating file, as a sample with the book's names and settings."""
    if not dating.is_book_file(table):
        return None
    sample = SAMPLES["dating"]
    named_table = table if table.header else replace(table, names=list(dating.COLUMNS))
    class_codes = {str(n): sample.names[verdict] for n, verdict in enumerate(dating.CLASS_PARAMS, 1)}
    return replace(sample, id="book", table=lambda: named_table, names=sample.names | class_codes)

import random

import numpy as np
import pytest

from knncore.datasets import align_columns, build_dataset, encode_case
from knncore.errors import InputError
from knncore.experiment.batch import list_row_predictions, predict_batch
from knncore.experiment.config import InputFile
from knncore.experiment.dataset_summary import summarize_dataset
from knncore.experiment.experiment import Experiment
from tests.helpers.datasets import (
    align_feature,
    build_with_feature,
    build_with_target,
    create_table,
    format_columns,
    get_notes,
)

GRAMS = [3000 + index * 137 % 2000 for index in range(40)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("<1.0|2.5|>90|≤3|4.5|7", [1, 2.5, 90, 3, 4.5, 7]),
        ("0|1|2|3+", [0, 1, 2, 3]),
        ("850K|1.05M|900|2k", [850e3, 1.05e6, 900, 2e3]),
        ("$850k|$1.2m|$900,000", [850e3, 1.2e6, 9e5]),
        ("3.5万|8000|1.2亿", [35e3, 8e3, 1.2e8]),
        ("850K|900K|720K", [850, 900, 720]),
        ("850 g|4.2 kg|900g|1 lb", [850, 4200, 900, 453.59237]),
        ("1.75 m|1.8 m|172|168", [175, 180, 172, 168]),
        ("5'11\"|6 ft|70 in|5 ft 2 in", [71, 72, 70, 62]),
        ("48%|0.68|51%|0.3", [0.48, 0.68, 0.51, 0.3]),
        ("48%|68|51%|30", [48, 68, 51, 30]),
        ("4:12|3:52|1:02:03|0:45.5", [252, 232, 3723, 45.5]),
        ("1h 30m|45 min|2 hours|20 mins", [90, 45, 120, 20]),
        ("1小时30分|45分钟|20分钟", [90, 45, 20]),
        ("PT1H|PT4M13S|P1DT0.5S|P2W", [3600, 253, 86_400.5, 1_209_600]),
        ("1h05|1 hour and 30 minutes|45 min", [65, 90, 45]),
        ("5'11|6'0|5’7”", [71, 72, 67]),
        ("85㎡|120 m2|90平米|70㎡", [85, 120, 90, 70]),
        ("1 room|3 rooms|2 Rooms", [1, 3, 2]),
        ("5%|1%|12%|>99%", [5, 1, 12, 99]),
        ("$1,250.50|$999|$-3|$12,000", [1250.5, 999, -3, 12_000]),
        ("12 mpg|30 mpg|22 mpg", [12, 30, 22]),
    ],
)
def test_quantities_are_converted_to_one_unit(cells, expected):
    dataset = build_with_feature(cells.split("|") * 3)
    assert dataset.columns[0].kind == "number"
    assert dataset.X[: len(expected), 0].tolist() == expected
    assert [encode_case(dataset, {1: cell})[0, 0] for cell in cells.split("|")] == expected


@pytest.mark.parametrize("cells", ["<=50K|>50K", "True|False", "1A|2B|3C", "2D|3D|4D|IMAX"])
def test_few_codes_with_digits_stay_categories(cells):
    assert build_with_feature(cells.split("|") * 6).columns[0].kind == "category"


def test_conversion_is_reported_and_can_be_disabled():
    cells = [f"{mass} g" for mass in GRAMS] + ["4.2 kg"]
    assert get_notes(build_with_feature(cells))["converted"]["examples"] == ["4.2 kg → 4200 g"]
    assert build_with_feature(cells, {"plain_numbers": True}).columns[0].missing == 1


def test_unit_outside_the_sample_is_converted():
    cells = [round(0.2 + index % 50 / 100, 2) for index in range(3000)]
    cells[1] = "48%"
    assert build_with_feature(cells).X[1, 0] == 0.48


@pytest.mark.parametrize(("word_count", "kind"), [(4, "number"), (30, "number"), (60, "text")])
def test_mostly_numeric_column_stays_numeric(word_count, kind):
    words = [f"see note {index}" for index in range(word_count)]
    assert build_with_feature(GRAMS + words).columns[0].kind == kind


def test_ticket_codes_are_not_numbers():
    assert build_with_feature(GRAMS + [f"PC {mass}" for mass in GRAMS[:12]]).columns[0].role == "ignore"


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("card", [4 * 10**15 + mass**4 for mass in GRAMS], ("text", "ignore")),
        ("Zip code", [10_000 + 7 * mass for mass in GRAMS], ("text", "ignore")),
        ("邮编", [100080, 200030, 518000, 310000] * 10, ("category", "feature")),
        ("Code postal", [10_000 + 7 * mass for mass in GRAMS], ("text", "ignore")),
        ("Visit date", [20240101 + index % 28 for index in range(40)], ("text", "ignore")),
        ("revenue", [20240101 + index * 3 % 28 for index in range(40)], ("number", "feature")),
        ("zip speed", GRAMS, ("number", "feature")),
        ("time", [f"{8 + index % 10}:{index:02}" for index in range(40)], ("text", "ignore")),
        ("lap time", [f"{8 + index % 10}:{index:02}" for index in range(40)], ("number", "feature")),
    ],
)
def test_codes_and_clock_times_are_not_quantities(heading, cells, expected):
    column = build_with_feature(cells, heading=heading).columns[0]
    assert (column.kind, column.role) == expected


@pytest.mark.parametrize(
    ("cells", "override", "expected"),
    [
        ("1970-01-03|1971-01-01T12:00|1970-02", {}, [2, 365.5, 31]),
        ("03/01/1970|13/01/1970", {}, [2, 12]),
        ("03/01/1970|01/02/70", {}, [59, 1]),
        ("03/01/1970|01/02/70", {"day_first": True}, [2, 31]),
        ("3 Jan 1970|Feb 1, 1970|1970年1月5日|1970-01-01 6:00 PM", {}, [2, 31, 4, 0.75]),
        ("Sat, 3rd Jan 1970|05JAN1970|1970年1月6号|1/2/1970, 6:00 PM", {}, [2, 4, 5, 1.75]),
        ("1970-01-02 08:00+08:00|1970-02-30", {}, [1, np.nan]),
    ],
)
def test_dates_as_features_are_days(cells, override, expected):
    cells = cells.split("|")
    assert build_with_feature(cells * 3).columns[0].role == "ignore"
    dataset = build_with_feature([*cells * 3, cells[0]], {"role": "feature", **override})
    np.testing.assert_array_equal(dataset.X[: len(cells), 0], expected)
    np.testing.assert_array_equal(align_feature(dataset, cells[:1]).X[:, 0], expected[:1])
    assert encode_case(dataset, {1: dataset.columns[0].format_value(365.5)})[0, 0] == 365.5


@pytest.mark.parametrize(
    ("heading", "trained", "cell", "expected"),
    [
        ("x", "{} g", "8 lb", 3628.73896),
        ("x", "{} g", "3500", 3500),
        ("x", "{} mm", "12 ft", 3657.6),
        ("body_mass_g", "{}", "3.5 kg", 3500),
        ("x", "{}", "3500 g", 3500),
        ("x", "{}", "3.5K", 3500),
        ("x", "{}K", "3500000", 3500),
        ("x", "${}", "3500 USD", 3500),
    ],
)
def test_second_file_is_converted_to_the_training_unit(heading, trained, cell, expected):
    dataset = build_with_feature([trained.format(mass) for mass in GRAMS], heading=heading)
    assert align_feature(dataset, [cell]).X[0, 0] == expected


@pytest.mark.parametrize(
    ("trained", "new", "units"),
    [
        ("{} °C", "{} °F", "°F.*°C"),
        ("${}", "{} €", r"€.*\$"),
        ("{} kg", "{} cm", "cm.*kg"),
        ("{} psi", "{} bar", "bar.*psi"),
        ("{} mg/dL", "{} mmol/L", "mmol/L.*mg/dL"),
    ],
)
def test_conflicting_units_are_refused_by_name(trained, new, units):
    dataset = build_with_feature([trained.format(mass) for mass in GRAMS])
    with pytest.raises(InputError, match=units):
        align_feature(dataset, [trained.format(GRAMS[0]), new.format(GRAMS[1])])


@pytest.mark.parametrize(
    ("trained", "new", "expected", "has_note"),
    [
        ("1970-01-20", "02.01.1970|13.01.1970", [1, 12], False),
        ("1970-01-20", "02/01/1970", [31], True),
        ("20/01/1970", "02/01/1970", [1], False),
        ("01/20/1970", "02/01/1970", [31], False),
        ("01/20/1970", "02/01/1970|13/01/1970", [31, 12], True),
    ],
)
def test_second_file_dates_follow_the_training_order(trained, new, expected, has_note):
    dataset = build_with_feature([trained, "1970-03-01"] * 4, {"role": "feature"})
    aligned = align_feature(dataset, new.split("|"))
    assert (aligned.X[:, 0].tolist(), "month_first" in get_notes(aligned)) == (expected, has_note)


def test_heading_states_the_training_currency():
    dataset = build_with_feature(GRAMS, heading="Price (USD)")
    assert align_feature(dataset, ["$3500"]).X[0, 0] == 3500
    with pytest.raises(InputError, match="€"):
        align_feature(dataset, ["3500 €"])


@pytest.mark.parametrize("heading", ["order_date", "Joined", "出生日期"])
def test_eight_digits_under_a_date_heading_are_days(heading):
    cells = [19700131, 19700201, 19710101] * 3
    dataset = build_with_feature(cells, {"role": "feature"}, heading)
    assert dataset.X[:3, 0].tolist() == [30, 31, 365]
    assert align_feature(dataset, [19700105, "1970-01-06"]).X[:, 0].tolist() == [4, 5]
    plain = build_with_feature(cells, {"role": "feature", "plain_numbers": True}, heading)
    assert summarize_dataset(dataset)["columns"][0]["switches"] == {"plain_numbers": False}
    assert plain.X[:, 0].tolist() == cells


def test_fractions_override_decides_bare_numbers():
    cells = ["0%", "12%", "60%", "66%"]
    for override, expected in (({}, 0.5), ({"fractions": True}, 50)):
        assert align_feature(build_with_feature(cells, override), ["0.5"]).X[0, 0] == expected


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (["0", "1"], ["False", "TRUE"]),
        (["False", "True"], ["0", "1.0"]),
        (["N", "Y"], ["n", "y"]),
        (["type 2", "very_low"], ["Type-2", "Very Low"]),
    ],
)
def test_equivalent_spellings_match_across_files(trained, new):
    assert align_feature(build_with_feature(trained * 5), new).X[:, 0].tolist() == [0, 1]
    table = create_table({"x": [1, 2], "label": new})
    assert align_columns(build_with_target(trained * 5), table).y.tolist() == [0, 1]


@pytest.mark.parametrize(
    "values", [["A", "A-", "A+"], ["1-2", "12", "x"], ["level 1", "level -1"], ["T", "t"]]
)
def test_significant_punctuation_and_case_are_kept(values):
    assert set(build_with_target(values * 5).classes) == set(values)


def test_column_mostly_outside_the_training_range_is_reported():
    dataset = build_with_feature(GRAMS)
    notes = get_notes(align_feature(dataset, [mass * 2 for mass in GRAMS]))
    assert (notes["mostly_outside"]["count"], notes["mostly_outside"]["low"]) == (40, "3000")
    assert not align_feature(dataset, [*GRAMS, 9000, 9500]).notes
    assert "mostly_outside" in get_notes(align_feature(dataset, [9000, 9500]))
    assert not align_feature(dataset, [5100, 5200]).notes


CELL_POOLS = {
    "rate": ("5%|12%|60%|66%", "0.5|0.62|62|7%|0.03|3|"),
    "share": ("0.05|0.12|0.6|0.66", "62%|0.5%|0.4|3%|NA"),
    "mass": ("850 g|4.2 kg|900 g|999 g", "2 lb|900|1,250 g|1.250 kg|heavy|1,5 kg|<100"),
    "height": ("1.5|2.5|3.5|4.5", "1,250|1,5|1.250|2.5|1.250,5|1,250.5|3"),
    "price": ("1200,5|3400|2100|900", "1.250|1,250|2.5|1.234,5|1,234.5|7"),
    "age": ("20|25|999|31|999|28", "999|30|-99|0|#DIV/0!"),
    "plain height": ("1.5|2.5|3.5|4.5", "1,250|1,5|1.250|2.5|1,250.5|3"),
    "plain mass": ("3 kg|4.2 kg|9 kg", "2 lb|3 lb|4 lb|5 lb|6 lb|7 lb|8 lb|9 lb|1,5 kg"),
    "tick": ("1||", "1||0|TRUE"),
    "region": ("EU|NA|AS", "NA|eu|AS|-|"),
    "rating": ("low|medium|high", "High|low|very high|"),
    "when": ("03/01/2020|04/02/2020", "03/01/2020|13/01/2020|01/13/2020|2020-05-06"),
}


def build_from_pools(overrides=None):
    columns = {name: (trained.split("|") * 12)[:24] for name, (trained, _) in CELL_POOLS.items()}
    table = create_table({**columns, "label": ["yes", "no"] * 12})
    defaults = {
        str(number): {"plain_numbers": name.startswith("plain"), "role": "feature"}
        for number, name in enumerate(columns, 1)
    }
    return build_dataset(table, overrides or defaults)


def draw_second_file(generator):
    return {name: generator.choices(new.split("|"), k=40) for name, (_, new) in CELL_POOLS.items()}


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("seed", range(4))
def test_any_subset_of_a_second_file_gets_the_same_answers(seed, separator):
    generator, dataset = random.Random(seed), build_from_pools()
    columns = draw_second_file(generator)

    def predict_rows(rows):
        """The encoded rows and their predictions, with every read option inferred from the subset."""
        text = format_columns(
            {name: [cells[row] for row in rows] for name, cells in columns.items()}, separator
        )
        experiment = Experiment(dataset, {}, {"file": InputFile("new.csv", text.encode())})
        predictions = list_row_predictions(predict_batch(experiment))
        return experiment.aligned.X, [
            (prediction["label"], prediction["shares"]) for prediction in predictions
        ]

    expected_rows, expected_predictions = predict_rows(range(40))
    assert expected_rows.shape == (40, len(CELL_POOLS))
    for size in (1, 1, 1, 2, 2, 3, 5, 10, 25):
        rows = generator.sample(range(40), size)
        X, predictions = predict_rows(rows)
        np.testing.assert_array_equal(X, expected_rows[rows])
        assert predictions == [expected_predictions[row] for row in rows]


def test_column_overrides_reproduce_the_inferred_encoders():
    inferred = build_from_pools()
    pinned = build_from_pools({str(column.number): column.to_override() for column in inferred.columns})
    assert [column.encoder for column in pinned.columns] == [column.encoder for column in inferred.columns]
    np.testing.assert_array_equal(pinned.X, inferred.X)


def test_short_and_long_tables_are_summarized_alike():
    cells = ["1.5", "", "NA", "-2", "7", "7"]
    short, long = (build_with_feature(cells * repeats).columns[0] for repeats in (1, 400))
    assert (
        (short.low, short.high, short.mean)
        == (-2, 7, 3.375)
        == (long.low, long.high, pytest.approx(long.mean))
    )
    assert [400 * count for count in short.histogram] == long.histogram
    assert (short.marker_counts, long.marker_counts) == ({"NA": 1}, {"NA": 400})

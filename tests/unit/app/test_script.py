"""The script from "Show the Python" runs and prints the same results as the page."""

import doctest
import io
import re
import zipfile

import pytest

import knncore.loading
from knncore.app.handlers.headline import get_evaluation, get_prediction, get_regression_evaluation
from knncore.app.handlers.script import get_script, pack_script
from knncore.app.handlers.tune import run_tuning
from knncore.app.session import Session
from knncore.datasets.samples import SAMPLES
from knncore.errors import InputError
from knncore.utils.formatting import format_percent
from tests.helpers.sessions import format_csv

SETTINGS = [
    {},
    {
        "k": 2,
        "metric": "manhattan",
        "scale": "zscore",
        "weights": "distance",
        "split": "holdout:0.4",
        "seed": 9,
    },
    {"k": 1, "metric": "minkowski", "p": 3.5, "split": "last:0.3", "feature_weights": {"2": 0.01}},
    {"k": 2, "metric": "chebyshev", "split": "cv:3", "seed": 2**32 - 1},
]

# Labels with different text and numeric order, overlapping classes, missing values and an unlabeled row.
GRADES_CSV = "size;colour;noise;grade\n" + "".join(
    f"{'' if n == 5 else f'{n * 7 % 11},5'};{['red', 'Blue', 'blue', ''][n % 4]};{n * n % 17};"
    f"{'' if n == 8 else [2, 10, 9][n * 5 % 7 % 3]}\n"
    for n in range(40)
)
GRADE_AS_TARGET = {"4": {"role": "label"}}


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Session()


@pytest.fixture
def save_file(session, tmp_path):
    def save(name, text, directory="."):
        (tmp_path / directory).mkdir(exist_ok=True)
        (tmp_path / directory / name).write_text(text, encoding="utf-8")
        session.file_contents[f"{directory}/{name}"] = text.encode()
        return session.get_file(f"{directory}/{name}", name)

    return save


@pytest.fixture
def run_script(session, capsys):
    def run(config, query):
        exec(
            "\n".join(line for section in get_script(session, config, query) for line in section["lines"]), {}
        )
        return capsys.readouterr().out

    return run


@pytest.fixture
def assert_script_matches(session, run_script):
    def compare(config, query):
        if session.get_dataset(config["source"]).task == "regression":
            value, rmse = (
                get_prediction(session, config, query)["value"],
                get_regression_evaluation(session, config)["rmse"],
            )
            assert run_script(config, query) == f"Prediction: {value}\nTypical error (RMSE): {rmse:.6g}\n"
            return
        label = session.get_dataset(config["source"]).classes[get_prediction(session, config, query)["label"]]
        scores = get_evaluation(session, config)
        error = f"{format_percent(scores['error_rate'])} ({scores['errors']} of {scores['tested']})"
        assert run_script(config, query) == f"Prediction: {label}\nError rate: {error}\n"

    return compare


def test_script_predicts_the_movie_query(run_script):
    config = {"source": {"sample": "movies"}, "settings": {}}
    assert run_script(config, {"2": "90", "3": "18"}).startswith("Prediction: Action\n")
    assert run_script(config, {}).startswith("Prediction: Romance\n")


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_script_matches_the_page_for_every_sample(assert_script_matches, sample, settings):
    assert_script_matches({"source": {"sample": sample}, "settings": settings}, {})


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(
    "query", [{}, {"1": "", "2": " BLUE "}, {"1": "1.234", "2": "never seen", "3": "1e-7"}]
)
def test_script_applies_read_options_and_column_overrides(assert_script_matches, save_file, settings, query):
    file, reading = save_file("grades.csv", GRADES_CSV), {"decimal": ",", "separator": ";"}
    assert_script_matches(
        {"source": {"file": file, "reading": reading, "columns": GRADE_AS_TARGET}, "settings": settings},
        query,
    )
    columns = {"2": {"role": "label"}, "3": {"role": "ignore"}, "4": {"role": "feature", "kind": "category"}}
    assert_script_matches(
        {"source": {"file": file, "reading": reading, "columns": columns}, "settings": settings}, query
    )


def test_script_applies_row_edits(assert_script_matches, run_script):
    edits = [
        {"action": "add", "values": {"2": "18", "3": "91"}, "label": "Action"},
        {"action": "move", "row": 1, "values": {"2": "90", "3": "9"}},
        {"action": "relabel", "row": 2, "label": "Action"},
        {"action": "remove", "row": 4},
    ]
    config = {"source": {"sample": "movies", "edits": edits}, "settings": {}}
    assert_script_matches(config, {})
    assert run_script(config, {}).startswith("Prediction: Action\n")


@pytest.mark.parametrize(("name", "directory"), [("new.csv", "."), ("data.csv", "test")])
def test_script_evaluates_on_a_test_file(assert_script_matches, run_script, save_file, name, directory):
    source = {"file": save_file("data.csv", "x,y,label\n0,1,A\n1,0,A\n8,9,B\n9,8,B\n")}
    second = {"file": save_file(name, "label,y,x\nA,1,1\nA,9,9\nC,0,0\n,5,5\nB,7,7\nB,,\n", directory)}
    config = {"source": source, "settings": {"k": 1, "split": "test"}, "second": second}
    assert_script_matches(config, {})
    assert run_script(config, {}).endswith("50.0% (2 of 4)\n")


VISITS_CSV = format_csv(
    "patient_id,year,dose,pulse,weight,ill",
    [
        (
            f"P{n // 3}",
            2001 + n % 3,
            n * 7 % 23 + 0.5,
            n // 3 * 5 % 17 + n % 2,
            50.25 + n * 11 % 47,
            "NY"[n // 3 % 4 == 0],
        )
        for n in range(90)
    ],
)


@pytest.mark.parametrize("query", [{}, {"3": "4"}])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"grouping": "none"},
        {"split": "blocks:3"},
        {"split": "first:20"},
        {"split": "where:2=2003"},
        {"scale": "robust"},
    ],
)
def test_script_matches_for_groups_thresholds_and_regression(
    session, assert_script_matches, run_script, save_file, settings, query
):
    file, columns = save_file("visits.csv", VISITS_CSV), {"1": {"role": "group"}, "2": {"role": "ignore"}}
    source = {"file": file, "columns": columns | {"6": {"role": "label"}}}
    for threshold in ({}, {"positive": "Y", "threshold": 0.2}):
        assert_script_matches({"source": source, "settings": settings | threshold}, query)
    config = {"source": {"file": file, "columns": columns | {"5": {"role": "label"}}}, "settings": settings}
    assert_script_matches(config, query)


def test_script_rounds_halves_up(run_script, save_file):
    source = {"file": save_file("train.csv", "x,label\n0.5,A\n9,B\n")}
    second = {"file": save_file("test.csv", format_csv("x,label", [(1, "AB"[n < 89]) for n in range(400)]))}
    config = {"source": source, "settings": {"k": 1, "split": "test"}, "second": second}
    assert run_script(config, {}).endswith("22.3% (89 of 400)\n")


@pytest.mark.parametrize("name", ["Pasted cells", "../up.csv", "numpy.py"])
def test_archive_holds_data_where_script_reads_it(session, assert_script_matches, name):
    file = session.create_file("id", name, GRADES_CSV.encode())
    config = {
        "source": {"file": file, "columns": GRADE_AS_TARGET},
        "settings": {"split": "test"},
        "second": {"file": file},
    }
    with zipfile.ZipFile(io.BytesIO(pack_script(session, config, "run.py", "pass"))) as archive:
        script_name, training_name, test_name = archive.namelist()
        archive.extractall()
    assert (script_name, test_name) == ("run.py", f"test/{training_name}")
    assert "/" not in training_name and not training_name.endswith(".py")
    assert_script_matches(config, {})


def test_data_is_escaped_in_the_script(assert_script_matches, save_file):
    injection = "x'); print('ran') #\"\"\nprint('ran')\rprint('ran')\\"
    rows = "".join(f'{n},"{injection}{n % 2}","{injection}{n // 4}"\n' for n in range(8))
    file = save_file("it's {1}.csv", f'"{injection}a","{injection}b",label\n{rows}')
    source = {"file": file, "columns": {"2": {"role": "feature", "kind": "category"}}}
    assert_script_matches({"source": source, "settings": {"k": 1}}, {"2": injection})


def test_long_lines_are_wrapped(session, assert_script_matches, save_file):
    rows = "".join(",".join(str((n * c) % 13) for c in range(1, 65)) + f",{'AB'[n % 2]}\n" for n in range(12))
    config = {"source": {"file": save_file("wide.csv", rows)}, "settings": {"feature_weights": {"7": 30}}}
    assert_script_matches(config, {})
    lines = [line for section in get_script(session, config, {}) for line in section["lines"]]
    assert len(lines) < 40 and max(map(len, lines)) < 80


@pytest.mark.parametrize(
    ("settings", "comment"),
    [({"k": 6}, "no_test"), ({"split": "test"}, "no_test"), ({"origin": "tuned"}, "tuned")],
)
def test_error_rate_is_omitted_if_the_script_cannot_reproduce_it(session, run_script, settings, comment):
    config = {"source": {"sample": "movies"}, "settings": settings}
    assert run_script(config, {}) == "Prediction: Romance\n"
    assert get_script(session, config, {})[-1]["comment"]["code"] == f"script.{comment}"


def test_tuned_settings_are_evaluated_on_a_test_file(session, assert_script_matches, save_file):
    config = {
        "source": {"file": save_file("grades.csv", GRADES_CSV)},
        "settings": {"split": "test"},
        "second": {"file": save_file("more.csv", GRADES_CSV.replace(",5", ",9"))},
    }
    config["settings"] = run_tuning(session, config)["settings"]
    assert get_evaluation(session, config)["estimate_type"] == "nested"
    assert_script_matches(config, {})


def test_all_missing_query_has_no_prediction(run_script):
    config = {"source": {"sample": "movies"}, "settings": {}}
    assert re.fullmatch(r"Error rate: .* of 6\)\n", run_script(config, {"2": "", "3": ""}))


def test_single_class_has_no_error_rate_on_a_test_file(run_script, save_file):
    source = {"file": save_file("one.csv", "x,label\n1,A\n5,A\n2,A\n")}
    second = {"file": save_file("new.csv", "x,label\n1,A\n7,B\n")}
    assert (
        run_script({"source": source, "settings": {"split": "test"}, "second": second}, {})
        == "Prediction: A\n"
    )


@pytest.mark.parametrize("number", [1.234, 1234, -0.5, 1e-7, 1e22])
def test_encode_keeps_numbers_regardless_of_the_decimal_separator(save_file, number):
    save_file("grades.csv", GRADES_CSV)
    data = knncore.loading.load_file("grades.csv", reading={"decimal": ","}, columns=GRADE_AS_TARGET)
    assert data.encode([number, "red", 0])[0, 0] == number


def test_encode_rejects_a_row_of_the_wrong_length():
    with pytest.raises(InputError) as error:
        knncore.loading.load_sample("movies").encode([1, 2, 3])
    assert error.value.message["values"] == {"given": 3, "expected": 2}


def test_loading_docstring_example():
    failed, attempted = doctest.testmod(knncore.loading)
    assert attempted and not failed

import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from knncore.datasets import align_columns, build_dataset
from knncore.io import read_table, read_text
from tests.helpers.table_files import get_read_error, get_rows


@pytest.mark.parametrize("zero_based", [False, True])
def test_reads_what_scikit_learn_writes(zero_based):
    rng, file = np.random.default_rng(0), io.BytesIO()
    X, y = rng.normal(size=(40, 7)).round(6) * (rng.random((40, 7)) < 0.4), rng.integers(3, size=40)
    X[5] = 0
    dump_svmlight_file(X, y, file, zero_based=zero_based, comment="note", query_id=y + 1)
    dataset = build_dataset(read_table(file.getvalue(), "a", {}), {})
    np.testing.assert_allclose(dataset.X, X, rtol=1e-15)
    assert dataset.y.tolist() == y.tolist()


def test_comments_exponents_and_unlabeled_rows():
    table = read_text("+1 1:.5 3:-2e-3 # first\r\n\r\n-1\t2:7 \r\n 3:1\r\n", {})
    assert table.names == ["label", "feature 1", "feature 2", "feature 3"]
    assert get_rows(table) == [["+1", ".5", "0", "-2e-3"], ["-1", "0", "7", "0"], ["", "0", "0", "1"]]


def test_second_file_may_omit_the_last_features():
    dataset = build_dataset(read_text("1 0:1 3:2\n2 1:4 2:3\n", {}), {})
    assert align_columns(dataset, read_text("1 1:5\n2 2:6\n", {})).X.tolist() == [[0, 5, 0, 0], [0, 0, 6, 0]]


@pytest.mark.parametrize(
    ("text", "options"),
    [("a 10:30\nb 11:45\n", {}), ("1 3:1 2:1\n2 4:2 1:0\n", {}), ("1 2:5\n", {"separator": " "})],
)
def test_other_text_with_colons_is_a_plain_table(text, options):
    assert ":" in get_rows(read_text(text, options))[-1][1]


def test_invalid_line_and_huge_index_are_rejected():
    assert get_read_error(b"1 1:2\n" * 30 + b"1 1:x\n") == ("bad_libsvm_line", {"line": 31, "text": "1 1:x"})
    assert get_read_error(b"1 1:2 999999999:1\n")[0] == "too_many_cells"


@pytest.mark.parametrize("text", ["1 1:10 2:20\n2 1:30 2:15\n", "1 1:10 2:20\n2 2:15\n"])
def test_two_digit_values_are_not_minutes(text):
    assert get_rows(read_text(text, {}))[0] == ["1", "10", "20"]

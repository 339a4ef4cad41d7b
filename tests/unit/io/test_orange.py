import pytest

from knncore.io import read_text
from tests.helpers.table_files import get_rows

ROWS = "sun\tyes\t1\nrain\tno\t2\nsun\tno\t3\n"
NAMES = "sky\tplay\tnote\n"


@pytest.mark.parametrize(
    "header",
    [
        "sky\tc#play\tm#note\n",
        "D#sky\tDc#play\ti#note\n",
        "sky\tcD#play\tSm#note\n",
        NAMES + "sun rain\tyes no\t\n\tclass\tmeta\n",
        NAMES + "sun rain\tyes no\t\n\tc\ti\n",
        NAMES + "sun\tyes\u00a0no\t\n\tclass\tmeta\n",
        NAMES + "\t\t\n\tclass\tignore\n",
        NAMES + "\t\t\n\tc\tm\n",
        NAMES + "D\tcD\tmS\n",
    ],
)
def test_header_syntaxes(header):
    table = read_text(header + ROWS, {})
    assert (table.names, table.n_rows) == (["sky", "play", "note"], 3)
    assert [table.declared[column].get("role") for column in range(3)] == [None, "label", "ignore"]
    assert get_rows(read_text(header + ROWS, table.reading)) == get_rows(table)


def test_value_lists_without_flags():
    table = read_text(f"{NAMES}sun rain\tyes no\t\n\t\t\n{ROWS}", {})
    assert (table.n_rows, table.declared[0]) == (3, {"kind": "category"})


@pytest.mark.parametrize(
    "text",
    [
        "city\tdish\nNew York\thot dog\nRome\tpizza\nParis\tcrepe\nRome\tpasta\n",
        "C#skills,years\nyes,1\nno,2\n",
        "C#\tF# use\nyes\t1\nno\t2\n",
        "topic\tnote\nclass\t\nmeta\tx\nclass\ty\n",
    ],
)
def test_ordinary_table_is_not_taken_for_orange(text):
    table = read_text(text, {"header": True})
    assert (table.declared, table.n_rows) == ({}, text.count("\n") - 1)


def test_missing_markers_exclude_declared_values():
    table = read_text("x\tregion\nc\tNA EU\n\tclass\n~\tNA\n.\tEU\n1\t~\n", {})
    assert {"~", ".", "?"} <= table.missing_markers[0] & table.missing_markers[1]
    assert "NA" in table.missing_markers[0] - table.missing_markers[1]


def test_header_rows_can_be_restored():
    text = f"{NAMES}d\td\tcontinuous\n\tclass\t\n{ROWS}"
    assert read_text(text, {"subheader_rows": 0}).n_rows == 5

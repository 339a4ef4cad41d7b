import pytest

from knncore.io import read_text
from tests.helpers.table_files import get_note_codes, get_rows

HEADER = """@relation r % comment
@attribute x numeric % in metres, roughly
@attribute "the y" integer [0,9]
@attribute play {no,'not yet',yes} % the class
@data % rows follow
"""


@pytest.mark.parametrize(
    "line",
    [
        "1.5,0,'not yet'",
        "1.5 0 'not yet'",
        '1.5\t0 ,\t"not yet" % it\'s {1}, checked',
        "1.5, 0, not yet",
        "1.5,0,'not yet', {0.5}",
        "1.5 0 'not yet' {2} % heavy",
        "{0 1.5, 2 'not yet'}",
        "{0 1.5,2 'not yet'}, {5} % {1 7}",
        "{0 1.5, 2 'not yet'} % , 1 7",
    ],
)
def test_row_syntaxes(line):
    table = read_text(f"{HEADER}{line}\n{{}}\n", {})
    assert table.names == ["x", "the y", "play"]
    assert get_rows(table) == [["1.5", "0", "not yet"], ["0", "0", "no"]]


def test_instance_weights_are_reported_and_can_be_restored():
    text = f"{HEADER}1,2,no,{{3}}\n4,5,yes,{{6}}\n"
    assert get_note_codes(read_text(text, {})) == ["weights_skipped"]
    table = read_text(text, {"keep_extras": True})
    assert (table.get_texts(3, slice(None)), table.declared[3]) == (["{3}", "{6}"], {"role": "ignore"})


def test_escapes():
    text = "@attribute s string\n@attribute n real\n@data\n" + r"'it\'s\t5\%\\ \u00e9\101\r\n{1}',1"
    assert get_rows(read_text(text, {})) == [["it's\t5%\\ éA\r\n{1}", "1"]]


def test_relational_attribute_is_one_text_column():
    text = """@relation r
@attribute id {a,b}
@attribute bag relational % nested
  @attribute f1 numeric
  @attribute inner relational
    @attribute f2 numeric
  @end inner
  @attribute f3 numeric
@end bag
@attribute class {0,1}
@data
a,"1,2,3\\n4,5,6",1
"""
    table = read_text(text, {})
    assert (table.names, table.declared[1]) == (["id", "bag", "class"], {"kind": "text"})
    assert get_rows(table) == [["a", "1,2,3\n4,5,6", "1"]]


@pytest.mark.parametrize("values", [["NA", "null"], ["'?'", "NA"]])
def test_only_a_bare_question_mark_is_missing(values):
    rows = "".join(f"1,{value}\n" for value in [*values, "?"])
    table = read_text(f"@attribute x real\n@attribute c {{{','.join(values)}}}\n@data\n{rows}", {})
    is_missing = [text in table.missing_markers[1] for text in table.get_texts(1, slice(None))]
    assert is_missing == [False, False, True]

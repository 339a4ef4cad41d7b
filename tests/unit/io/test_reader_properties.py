import csv
import io

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from knncore.datasets import align_columns, build_dataset
from knncore.errors import InputError
from knncore.io import read_table
from knncore.io.writer import write_table
from knncore.messages import render

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)

WORDS = [
    "red",
    "New York",
    "a,b",
    "semi;colon",
    'say "hi"',
    "two\nlines",
    "it's",
    "青绿",
    "tab\there",
    "=1+1",
]
NUMBERS = st.integers(-(10**8), 10**8).map(lambda hundredths: hundredths / 100)


@st.composite
def generate_tables(draw):
    """Names, and rows that start with a number and end with a word."""
    kinds = [NUMBERS, *draw(st.lists(st.sampled_from([NUMBERS, st.sampled_from(WORDS)]), max_size=4))]
    rows = draw(st.lists(st.tuples(*kinds, st.sampled_from(WORDS)).map(list), min_size=3, max_size=12))
    return [f"name{index}" for index in range(len(kinds) + 1)], rows


def assert_reads_as(table, rows):
    assert (table.n_rows, len(table.names)) == (len(rows), len(rows[0]))
    for index, column in enumerate(zip(*rows, strict=True)):
        is_text = isinstance(column[0], str)
        assert (
            table.get_texts(index, slice(None)) if is_text else table.parse_numbers(index).tolist()
        ) == list(column)


@SEEDED
@given(generate_tables(), st.data())
def test_a_table_reads_back_the_same_in_any_dialect(generated, data):
    names, rows = generated

    def draw_choice(*choices):
        return data.draw(st.sampled_from(choices))

    separator, ending = draw_choice(",", ";", "\t", "|", " "), draw_choice("\n", "\r\n", "\r")
    style, swap = (
        draw_choice("{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f}%", "{:.10e}"),
        draw_choice({}, {44: 46, 46: 44}),
    )
    header, trailing = draw_choice(True, False), draw_choice([], [""]) if separator != " " else []
    lines = [
        [style.format(cell).translate(swap) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    ]
    if header:
        lines[2:2] = draw_choice([], [names], [["Part two"], names])
        lines[:0] = [*draw_choice([], [["Survey"], []]), names]
    lines.insert(draw_choice(1, 2, len(lines)), [])
    quote_all = draw_choice(True, False)

    def quote_cell(cell):
        needs_quotes = quote_all or any(character in cell for character in separator + '"\n\t')
        return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell

    text = ending.join(separator.join([*map(quote_cell, line), *trailing]) for line in lines)
    table = read_table(text.encode(draw_choice("utf-8", "utf-8-sig", "utf-16")), "any", {})
    assert table.header == header
    assert_reads_as(table, rows)


@settings(SEEDED, max_examples=50)
@given(generate_tables())
def test_a_table_reads_back_the_same_from_arff_and_xlsx(generated):
    names, rows = generated
    kinds = ["string" if isinstance(cell, str) else "numeric" for cell in rows[0]]
    attributes = [f"@attribute {name} {kind}" for name, kind in zip(names, kinds, strict=True)]
    arff = "\n".join(["@relation r", *attributes, "@data", *(",".join(map(repr, row)) for row in rows)])
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([names, *rows]):
            sheet.write_row(index + 2, 1, row)
    for data in (arff.encode(), file.getvalue()):
        table = read_table(data, "any", {})
        assert table.names == names
        assert_reads_as(table, rows)
        assert_reads_as(read_table(write_table(table, {}, "xlsx")[0], "any", {}), rows)


def assert_table_or_input_error(data, options):
    try:
        table = read_table(data, "any", options)
    except InputError as error:
        assert render(error.message, "zh-Hans")
        return
    dataset = build_dataset(table, {})
    assert dataset.X.shape == (table.n_rows, len(dataset.features))
    assert table.n_rows > 0
    reasons = [reason for column in dataset.columns for reason in (column.reason, column.kind_reason)]
    assert all(map(render, [*table.notes, *dataset.notes, *reasons]))
    assert align_columns(dataset, table).X.tobytes() == dataset.X.tobytes()
    exported = write_table(table, {"more": ["x"] * table.n_rows}, "csv")[0].decode("utf-8-sig")
    assert len(list(csv.reader(io.StringIO(exported, newline="")))) == table.n_rows + 1


TOKENS = [
    *',,,;\t |\n\n\n\r""\'#%{}\0.-',
    "1",
    "2.5",
    "1e308",
    "-1e308",
    "x",
    "label",
    "id",
    "NA",
    "Total",
    "Average",
    "1:2",
    "class",
    "é",
    "\u3000",
    "c",
    "d",
]
PREFIXES = [
    "",
    "",
    "",
    "@relation r\n@attribute a {x,y}\n@attribute b real\n@data\n",
    "a\tb\nc\tdiscrete\n",
    "# ",
    "```\n",
    "1 1:2 3:4\n",
]
READ_OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "separator": st.sampled_from(",;\t| "),
        "keep_extras": st.booleans(),
        **dict.fromkeys(["title_rows", "subheader_rows", "footer_rows"], st.integers(0, 3)),
    },
)


@SEEDED
@given(
    st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"\x1f\x8b\x08"]),
    st.binary(max_size=200),
)
def test_any_bytes_give_a_table_or_an_input_error(start, data):
    assert_table_or_input_error(start + data, {})


@settings(SEEDED, max_examples=1000)
@given(st.sampled_from(PREFIXES), st.lists(st.sampled_from(TOKENS), max_size=60), READ_OPTIONS)
def test_any_text_gives_a_table_or_an_input_error(start, tokens, options):
    assert_table_or_input_error((start + "".join(tokens)).encode(), options)


@pytest.fixture(scope="module")
def workbook():
    return write_table(read_table(b"x,label\n1,A\n2,B\n", "any", {}), {}, "xlsx")[0]


@SEEDED
@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_corrupt_workbook_gives_a_table_or_an_input_error(workbook, position, corruption, truncate):
    index = int(position * len(workbook))
    assert_table_or_input_error(
        workbook[:index] + corruption + (b"" if truncate else workbook[index + len(corruption) :]), {}
    )

import datetime
import io
import struct

import pytest
from python_calamine import load_workbook

from knncore.datasets import build_dataset
from knncore.io import limits, read_table
from knncore.io.sheet_records import prepare_xls
from tests.helpers.table_files import (
    create_ods,
    create_ods_with_merged_block,
    create_workbook,
    create_zip,
    get_read_error,
    get_rows,
)
from tools.paths import ROOT

ROWS = [["x", "label"], [1.5, "A"], [2, "B"], [3, "A"]]


def get_error_code(data, options=None):
    return get_read_error(data, options)[0]


def test_largest_sheet_is_the_default():
    about = [["About"], *[[]] * 20, [None] * 9 + ["a far-off remark"]]
    data = create_workbook({"About": about, "Test": ROWS[:2], "Train": ROWS, "Empty": []})
    table = read_table(data, "a.xlsx", {})
    assert (table.reading["sheet"], table.n_rows) == ("Train", 3)
    assert table.sheets == ["About", "Test", "Train", "Empty"]
    assert table.notes[0]["values"] == {"sheet": "Train", "others": ["About", "Test"]}
    for sheet_name in ("Test", "test", "2"):
        assert read_table(data, "a.xlsx", {"sheet": sheet_name}).n_rows == 1
    assert get_error_code(data, {"sheet": "Other"}) == "no_such_sheet"
    assert get_error_code(data, {"sheet": "Empty"}) == "empty"


def test_cells_of_every_type():
    day, timestamp = datetime.date(2024, 1, 31), datetime.datetime(2024, 1, 31, 9, 30)
    table = read_table(
        create_workbook({"S": [list("abcdefg"), [2.0, "00123", True, day, timestamp, "#DIV/0!", 1e20]]}),
        "a",
        {},
    )
    assert table.grid.get_row(0) == [
        "2",
        "00123",
        "TRUE",
        "2024-01-31",
        "2024-01-31 09:30:00",
        "#DIV/0!",
        "1e+20",
    ]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_numeric_cell_ignores_the_decimal_option(options):
    table = read_table(
        create_workbook({"S": [["x", "y"], ["1,5", "A"], ["2,5", "B"], [1.234, "A"]]}), "a", options
    )
    assert table.parse_numbers(0).tolist() == [1.5, 2.5, 1.234]


def test_a_label_merged_down_belongs_to_each_row():
    data = create_workbook(
        {"S": [[], *([None, *row] for row in ROWS)]}, lambda book: book["S"].merge_cells("C4:C5")
    )
    assert read_table(data, "a", {}).get_texts(1, slice(None)) == ["A", "B", "B"]


@pytest.mark.parametrize(
    ("mode", "expected"), [(None, "ABB"), ("all", "ABB"), ("single-column", "AB_"), ("none", "AB_")]
)
def test_block_merged_across_columns_fills_its_rows(mode, expected):
    data = create_workbook({"S": ROWS}, lambda book: book["S"].merge_cells("B3:C4"))
    table = read_table(data, "a", {"merged_cells": mode} if mode else {})
    assert table.names == ["x", "label"]
    assert "".join(text or "_" for text in table.get_texts(1, slice(None))) == expected
    assert table.reading["merged_cells"] == (mode or "all")


def test_durations_count_hours_beyond_a_day():
    durations = [datetime.timedelta(hours=26, minutes=3), datetime.timedelta(seconds=-90)]
    data = create_workbook({"S": [["id", "time"], *enumerate(durations, 1)]})
    assert read_table(data, "a", {}).get_texts(1, slice(None)) == ["26:03:00", "-0:01:30"]


def test_comments_beyond_an_empty_column_are_ignored_and_can_be_restored():
    rows = [[*row, None, f"remark {index}"] for index, row in enumerate([*ROWS, [None, None], [None, None]])]
    data = create_workbook({"S": rows})
    dataset = build_dataset(read_table(data, "a", {}), {})
    assert (dataset.X.tolist(), dataset.classes) == ([[1.5], [2], [3]], ["A", "B"])
    assert read_table(data, "a", {"keep_extras": True}).n_rows == 5


def test_ods():
    assert read_table(create_ods({"S": ROWS}), "a.ods", {}).parse_numbers(0).tolist() == [1.5, 2, 3]


def test_merged_block_in_ods_fills_its_rows():
    assert get_rows(read_table(create_ods_with_merged_block(), "a", {})) == [["a", "1"], ["a", "2"]]


def create_xlsx_with_distant_cell(sheets):
    return create_workbook(sheets, lambda book: book["Far"].cell(40_000, 1000, "x"))


def create_ods_with_distant_cell(sheets):
    gap = 39_999 - len(sheets["Far"])
    distant_rows = (
        f'<table:table-row table:number-rows-repeated="{gap}"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="999"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    return create_ods({**sheets, "Far": [*sheets["Far"], distant_rows]})


@pytest.mark.parametrize("create_file", [create_xlsx_with_distant_cell, create_ods_with_distant_cell])
def test_distant_cell_is_named_and_blocks_only_its_own_sheet(create_file):
    expected = ("distant_cell", {"sheet": "Far", "cell": "ALL40000"})
    assert get_read_error(create_file({"About": [["note"]], "Far": ROWS})) == expected
    data = create_file({"Far": [["note"]], "Data": ROWS})
    assert get_rows(read_table(data, "a", {})) == [["1.5", "A"], ["2", "B"], ["3", "A"]]
    assert get_read_error(data, {"sheet": "Far"}) == expected


def create_xlsb_with_distant_cell():
    """The sheet "Far" has cells A1 and IV65536, and "Data" has the numbers 1 to 3 in a column."""

    def encode_record(record_type, payload=b""):
        type_bytes = [record_type] if record_type < 128 else [record_type & 127 | 128, record_type >> 7]
        return bytes([*type_bytes, len(payload)]) + payload

    def encode_string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def encode_sheet(cells):
        records = [
            encode_record(148, struct.pack("<4I", 0, cells[-1][0], 0, cells[-1][1])),
            encode_record(145),
        ]
        for row, column in cells:
            records.append(encode_record(0, struct.pack("<I13x", row)))
            records.append(encode_record(5, struct.pack("<IId", column, 0, row + 1)))
        return b"".join([*records, encode_record(146), encode_record(130)])

    sheets = {"Far": [(0, 0), (65_535, 255)], "Data": [(0, 0), (1, 0), (2, 0)]}
    book = [encode_record(156, bytes(8) + 2 * encode_string(name)) for name in sheets]
    relationships = "".join(f'<Relationship Id="{name}" Target="worksheets/{name}.bin"/>' for name in sheets)
    return create_zip(
        {
            "xl/workbook.bin": b"".join([*book, encode_record(144), encode_record(132)]),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{relationships}</Relationships>",
            **{f"xl/worksheets/{name}.bin": encode_sheet(cells) for name, cells in sheets.items()},
        }
    )


XLS_WITH_DISTANT_CELL = (ROOT / "tests/fixtures/workbooks/distant_cell.xls").read_bytes()


@pytest.mark.parametrize(
    "data", [XLS_WITH_DISTANT_CELL, create_xlsb_with_distant_cell()], ids=["xls", "xlsb"]
)
def test_distant_cell_in_a_binary_workbook_blocks_only_its_own_sheet(data):
    table = read_table(data, "a", {})
    assert (table.reading["sheet"], table.n_rows) == ("Data", 3)
    assert get_read_error(data, {"sheet": "Far"}) == ("distant_cell", {"sheet": "Far", "cell": "IV65536"})


def test_oversized_xls_sheet_is_never_loaded():
    book = load_workbook(io.BytesIO(prepare_xls(XLS_WITH_DISTANT_CELL)[0]))
    assert [book.get_sheet_by_index(index, load_merged_cells=False).height for index in (0, 1)] == [0, 4]


def test_distant_cell_with_only_a_format_is_harmless():
    data = create_workbook(
        {"S": ROWS}, lambda book: setattr(book["S"].cell(900_000, 9000), "number_format", "0%")
    )
    assert read_table(data, "a", {}).n_rows == 3


OLE_HEADER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


@pytest.mark.parametrize(
    "data",
    [
        OLE_HEADER + "EncryptedPackage".encode("utf-16-le"),
        OLE_HEADER + b"\x09\x08\x10\x00\x00\x06\x05\x00" + bytes(12) + b"\x2f\x00\x36\x00",
        create_ods({"S": ROWS}, manifest="<manifest:encryption-data/>"),
    ],
    ids=["xlsx", "xls", "ods"],
)
def test_encrypted_workbook_is_rejected_as_such(data):
    assert get_error_code(data) == "password"


def test_invalid_workbooks_are_rejected(monkeypatch):
    data = create_workbook({"S": ROWS})
    assert get_error_code(data[:-100]) == "broken_workbook"
    assert get_error_code(OLE_HEADER) == "broken_workbook"
    assert get_error_code(create_zip({"[Content_Types].xml": "", "word/document.xml": ""})) == "document"
    monkeypatch.setattr(limits, "MAX_CELLS", 7)
    assert get_error_code(data) == "too_many_cells"
    monkeypatch.setattr(limits, "MAX_BYTES", len(data))
    assert get_error_code(data) == "unpacks_too_large"

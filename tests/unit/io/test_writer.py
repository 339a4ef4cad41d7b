import csv
import datetime
import io

import openpyxl
import pytest

from knncore.errors import InputError
from knncore.io import read_table, read_text, xlsx_writer
from knncore.io.writer import write_table
from tests.helpers.table_files import create_ods, create_workbook

TEXT = """code,=note,x,day,Prediction
00123,=1+1,-5,2024-01-31,
12345678901234567890,"a, ""b""
c",1.50,31/01/2024,-
7,<r>&</r>,-1e-05,,@绿
"""
EXTRA = {"prediction": ["007", "2", None], "share": [0.6, 1.0, None]}


def load_sheet(data):
    return openpyxl.load_workbook(io.BytesIO(data)).active


def test_csv_preserves_values_and_escapes_formulas():
    data, notes = write_table(read_text(TEXT, {}), EXTRA, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))) == [
        ["code", "'=note", "x", "day", "Prediction", "prediction 2", "share"],
        ["00123", "'=1+1", "-5", "2024-01-31", "", "007", "0.6"],
        ["12345678901234567890", 'a, "b"\nc', "1.50", "31/01/2024", "-", "2", "1.0"],
        ["7", "<r>&</r>", "-1e-05", "", "'@绿", "", ""],
    ]
    assert notes == [{"code": "tables.formulas_guarded", "values": {"count": 3}}]


def test_csv_escapes_signs_only_before_other_text():
    table = read_text("x,sign\n1,+\n2,--\n3,-2+3\n4,+A1\n", {})
    reopened = read_table(write_table(table, {}, "csv")[0], "a", {})
    assert reopened.get_texts(1, slice(None)) == ["+", "--", "'-2+3", "'+A1"]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    sheet = load_sheet(write_table(read_text(TEXT, {}), EXTRA, "xlsx")[0])
    assert list(sheet.values) == [
        ("code", "=note", "x", "day", "Prediction", "prediction 2", "share"),
        ("00123", "=1+1", -5, datetime.datetime(2024, 1, 31), None, "007", 0.6),
        ("12345678901234567890", 'a, "b"\nc', 1.5, "31/01/2024", "-", 2, 1),
        (7, "<r>&</r>", -1e-05, None, "@绿", None, None),
    ]
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    assert sheet["C3"].number_format == "0.00"


def test_a_workbooks_cells_keep_their_types():
    rows = [tuple("abcde"), ("12", 12, True, datetime.datetime(2024, 1, 31, 9, 30), datetime.time(9, 30))]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    assert list(load_sheet(write_table(read_table(file.getvalue(), "a", {}), {}, "xlsx")[0]).values) == rows


def test_a_file_without_a_header_gains_one_and_decimal_commas_become_numbers():
    data, _ = write_table(read_text("1,5;A\n2,25;B\n", {}), {"share": [1.0, 0.5]}, "xlsx")
    assert list(load_sheet(data).values) == [
        ("Column 1", "Column 2", "share"),
        (1.5, "A", 1),
        (2.25, "B", 0.5),
    ]


def test_xlsx_limits_raise_instead_of_truncating():
    with pytest.raises(InputError, match="Row 1, column 2"):
        write_table(read_text(f"x,y\n1,{'a' * 40_000}\n", {}), {}, "xlsx")
    with pytest.raises(InputError, match="CSV"):
        write_table(read_text("1," * 17_000 + "\n", {}), {}, "xlsx")


FORMATTED_CELLS = [
    (5, "00000"),
    (0.62, "0%"),
    (1234.5, '#,##0.00 "kg"'),
    (0.25, "General"),
    (datetime.timedelta(hours=26, minutes=3), "[h]:mm"),
    (datetime.datetime(2024, 1, 31), "dd/mm/yyyy"),
    ("007", "@"),
    ("#DIV/0!", "General"),
]


def test_xlsx_preserves_number_formats_errors_and_the_sheet_name():
    def fill_sheet(book):
        # The table is offset, and has a title and an empty row, so that formats must follow their cells.
        sheet = book["销售 2024"]
        sheet.cell(2, 3, "Title")
        for column, (value, code) in enumerate(FORMATTED_CELLS, 3):
            sheet.cell(3, column, f"name{column}")
            sheet.cell(4, column, 1)
            sheet.cell(6, column, value).number_format = code

    table = read_table(create_workbook({"About": [["note"]], "销售 2024": []}, fill_sheet), "a", {})
    data, notes = write_table(table, {"share": [1.0, 0.5]}, "xlsx")
    sheet = load_sheet(data)
    assert (sheet.title, notes) == ("销售 2024", [])
    assert {cell.number_format for cell in sheet[2]} == {"General"}
    assert [cell.number_format for cell in sheet[3][:-1]] == [code for _, code in FORMATTED_CELLS]
    assert [cell.value for cell in sheet[3][:-1]] == [value for value, _ in FORMATTED_CELLS]
    assert sheet["H3"].data_type == "e"


def test_xlsx_preserves_all_17_digits():
    numbers = [0.1 + 0.2, 123456789.12345679, -1.2345678901234567e-20]
    table = read_text("x,y\n" + "".join(f"{number!r},a\n" for number in numbers), {})
    from_text, _ = write_table(table, {"value": numbers}, "xlsx")
    from_workbook, _ = write_table(read_table(from_text, "a", {}), {}, "xlsx")
    for data in (from_text, from_workbook):
        assert [(row[0], row[-1]) for row in load_sheet(data).values][1:] == [(x, x) for x in numbers]


def test_xlsx_from_ods_reports_lost_formats_and_gets_a_valid_sheet_name():
    table = read_table(create_ods({"a/b" + "c" * 40: [["x", "y"], [1, "a"]]}), "a", {})
    data, notes = write_table(table, {}, "xlsx")
    assert load_sheet(data).title == "a_b" + "c" * 28
    assert [note["code"] for note in notes] == ["tables.formats_not_kept"]


def test_xlsx_row_limit_counts_data_rows(monkeypatch):
    monkeypatch.setattr(xlsx_writer, "_MAX_DATA_ROWS", 2)
    assert load_sheet(write_table(read_text("x,y\n1,a\n2,b\n", {}), {}, "xlsx")[0]).max_row == 3
    with pytest.raises(InputError, match="has 3 rows, and an xlsx sheet holds at most 2 under its header"):
        write_table(read_text("x,y\n1,a\n2,b\n3,c\n", {}), {}, "xlsx")

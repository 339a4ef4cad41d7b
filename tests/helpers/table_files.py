"""Builders of archives and workbooks, and accessors for the tables that are read from them."""

import io
import zipfile

import openpyxl
import pytest

from knncore.errors import InputError
from knncore.io import read_table
from knncore.messages import render


def create_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return file.getvalue()


def create_workbook(sheets, change=lambda book: None):
    """An xlsx file with the rows of `sheets`, by name. `change` edits the openpyxl workbook before saving."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def create_ods(sheets, manifest="<manifest/>"):
    """An ods file. A row is a list of values, or a string of XML."""

    def create_cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def create_row(row):
        is_xml = isinstance(row, str)
        return row if is_xml else f"<table:table-row>{''.join(map(create_cell, row))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(create_row, rows))}</table:table>'
        for name, rows in sheets.items()
    )
    return create_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": manifest,
            "content.xml": f"<office:body>{tables}</office:body>",
        }
    )


def create_ods_with_merged_block():
    """Columns c and x. The value "a" of the first data row is merged down into the second."""
    merged = 'table:number-rows-spanned="2" office:value-type="string" office:string-value="a"'
    rows = [
        f"<table:table-row>{cell}"
        f'<table:table-cell office:value-type="float" office:value="{x}"/></table:table-row>'
        for x, cell in enumerate([f"<table:table-cell {merged}/>", "<table:covered-table-cell/>"], 1)
    ]
    return create_ods({"S": [["c", "x"], *rows]})


def get_rows(table):
    columns = [table.get_texts(column, slice(None)) for column in range(len(table.names))]
    return [list(row) for row in zip(*columns, strict=True)]


def get_note_codes(table):
    assert all(render(note, language) for note in table.notes for language in ("en", "zh-Hans", "zh-Hant"))
    return [note["code"].removeprefix("tables.") for note in table.notes]


def get_read_error(data, options=None):
    """The code, without its area, and the values of the error that reading `data` raises."""
    with pytest.raises(InputError) as raised:
        read_table(data, "file", options or {})
    assert str(raised.value)
    return raised.value.message["code"].removeprefix("tables."), raised.value.message["values"]

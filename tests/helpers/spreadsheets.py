"""Create spreadsheets, pass them to the page, and parse its downloads."""

import csv
import io

import xlsxwriter
from python_calamine import CalamineWorkbook

from tests.helpers.page_actions import TIMEOUT_MS, wait_until_idle


def to_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def to_workbook(**sheets):
    data = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}
    with xlsxwriter.Workbook(data, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return data.getvalue()


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def download_table(page, button):
    """Click `button`, and return the name and rows of the downloaded file."""
    with page.expect_download(timeout=TIMEOUT_MS) as event:
        page.get_by_role("button", name=button).click()
    wait_until_idle(page)
    name, path = event.value.suggested_filename, event.value.path()
    if name.endswith(".csv"):
        assert path.read_bytes().startswith(b"\xef\xbb\xbf"), "Excel needs the BOM to read UTF-8"
        return name, read_csv_rows(path)
    return name, CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())).get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python()


def paste_text(page, text):
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )
    wait_until_idle(page)


def drop_file(page, name, text):
    page.evaluate(
        """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        [name, text],
    )
    wait_until_idle(page)

"""Every format and encoding, since codecs and libraries load by name and trimming could lose them."""

import datetime
import gzip
import io
import os
from pathlib import Path

import xlsxwriter

from tests.helpers.replay_steps import Step, expect_result
from tests.helpers.table_files import create_ods, create_zip

LONG_NUMBERS = "".join(f"{row / 7!r},{-row / 3:.18e},{row * 10**14},{'ab'[row % 2]}\n" for row in range(40))
TEXTS = [
    LONG_NUMBERS,
    'Title\nid;when;price;note;label\n1;2024-01-31;1.234,5 €;"a;b";Yes\n'
    "2;2024-02-01;-2,5 €;=1;yes\n3;;x;c;no\n",
    '"a" "b"\n"r1" 1.5 "x y"\n"r2" 2 "z"\n',
    'x,label\n1,"open\n1,b\n',
    "@relation r\n@attribute x real\n@attribute y {a,'b c'}\n@data\n1,'b c'\n{0 2}\n",
    "x\ty\ncontinuous\td\n\tclass\n1\ta\n2\tb\n",
    "+1 1:0.5 3:2\n-1 2:7\n",
    "x,y,label\n1,2,a\n3,4,b\n5,6,a\n9,12,Total\n",
]
DETECTED_ENCODINGS = {"gbk": "青绿乌黑", "big5": "美麗的電影", "cp1252": "élevée", "utf-16": "青绿"}
EXPLICIT_ENCODINGS = {
    "cp1251": "да",
    "cp874": "ไทย",
    "cp932": "すし",
    "euc_jp": "すし",
    "cp949": "김치",
    "mac_roman": "é",
}


def create_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("About").write(0, 0, "Notes")
        sheet = book.add_worksheet("数据")
        sheet.write_row(0, 0, ["day", "x", "ok", "label"])
        for row, label in enumerate(["A", "B", "A", None], 1):
            sheet.write_row(row, 0, [datetime.date(2024, 1, row), row / 3, row > 1, label])
    return file.getvalue()


# (content, read options, expected error code)
FILES = [
    *((text.encode(), {}, None) for text in TEXTS),
    *((f"x,{word}\n1,{word}\n2,b\n".encode(name), {}, None) for name, word in DETECTED_ENCODINGS.items()),
    *(
        (f"x,y\n1,{word}\n2,b\n".encode(name), {"encoding": name}, None)
        for name, word in EXPLICIT_ENCODINGS.items()
    ),
    (gzip.compress(LONG_NUMBERS.encode()), {}, None),
    (create_zip({"数据/table.csv": LONG_NUMBERS, "README.md": "About"}), {}, None),
    (create_zip({f"{part}/{n}_0.txt": f"{n}1\n10" for part in ("train", "test") for n in (0, 1)}), {}, None),
    (create_ods({"S": [["x", "label"], [1, "a"], [2, "b"]]}), {}, None),
    ((Path(__file__).parents[1] / "fixtures/workbooks/distant_cell.xls").read_bytes(), {}, None),
    (b"$FL2@(#) SPSS", {}, "tables.statistics_file"),
    (b"\x89PNG\r\n\x1a\n" + bytes(range(32)), {}, "tables.not_text"),
    (create_workbook()[:-50], {}, "tables.broken_workbook"),
    # Large enough for its size times a cell's width to overflow 32 bits.
    (f"{'x' * 63},{'y' * 63},1\n".encode() * 270_000, {}, None),
]
ERRORS_BY_SUFFIX = {".json": "tables.document"}
if directory := os.environ.get("KNNCORE_REAL_DATA"):
    paths = sorted(Path(directory).iterdir())
    FILES += [(path.read_bytes(), {}, ERRORS_BY_SUFFIX.get(path.suffix)) for path in paths]
FILES.append((create_workbook(), {}, None))

STEPS = []
for index, (data, reading, error_code) in enumerate(FILES):
    source = {"file": {"id": str(index), "name": "file"}, "reading": reading}
    STEPS += [
        expect_result("files.store_file", {"id": str(index)}, data),
        Step("data.describe_dataset", {"source": source}, None, error_code),
    ]
STEPS.append(
    expect_result(
        "predict.export_predictions",
        {"config": {"source": source, "settings": {}}, "file_type": "xlsx", "listing": None},
    )
)

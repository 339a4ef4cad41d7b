"""A version 1 project or link reads the rows that 0.1.0 read. The expected rows are that release's."""

import json
import zlib

import pytest

from knncore.experiment.config import InputFile
from knncore.io import read_table
from knncore.serialization.project_file import read_project
from knncore.serialization.schema import SEPARATORS
from knncore.serialization.snapshot import format_csv, get_csv_options, restore_state
from knncore.serialization.url_fragment import Link, format_fragment, parse_fragment
from knncore.utils.compression import compress_to_text
from tests.helpers.table_files import create_ods_with_merged_block, create_workbook, get_rows

ROWS = "1,5,a\n2,7,b\n4,6,a\n"
PARSED_ROWS = [["1", "5", "a"], ["2", "7", "b"], ["4", "6", "a"]]
IMPORT_IDS = ['{"ImportId":"1"}', '{"ImportId":"2"}', '{"ImportId":"3"}']
QUOTED_IMPORT_IDS = ",".join('"' + cell.replace('"', '""') + '"' for cell in IMPORT_IDS)
CASES = {
    "dashes and a category named Average": (f"x,y,c\n-,-,z\n{ROWS}9,9,Average\n".encode(), {}, PARSED_ROWS),
    "comments and a title": (f"# note\nTitle\nx,y,c\n{ROWS}".encode(), {}, PARSED_ROWS),
    "qualtrics": (f"x,y,c\nX?,Y?,C?\n{QUOTED_IMPORT_IDS}\n{ROWS}".encode(), {}, [IMPORT_IDS, *PARSED_ROWS]),
    "number sign": (b"# of legs,c\nmany,a\nfew,b\n", {}, [["few", "b"]]),
    "orange types": (f"x,y,c\ncontinuous,c,d\n,,class\n{ROWS}".encode(), {}, PARSED_ROWS),
    "orange prefixes": (f"x,y,cD#c\n{ROWS}7,18,Total\n".encode(), {}, [*PARSED_ROWS, ["7", "18", "Total"]]),
    "orange value lists": (b"s,c\nu v,a b\n,class\nu,a\n", {}, [["u v", "a b"], ["", "class"], ["u", "a"]]),
    "libsvm": (b"1 1:2\n2 1:3\n", {"separator": " ", "header": False}, [["1", "1:2"], ["2", "1:3"]]),
    "arff weights": (b"@attribute x real\n@attribute c {a}\n@data\n1,a,{2}\n", {}, [["1", "a", "{2}"]]),
    "arff spaces and escapes": (
        b"@attribute x real\n@attribute c string\n@data\n1 'a b'\n2,'\\u00e9\\r'\n",
        {},
        [["1 'a b'", ""], ["2", "u00e9r"]],
    ),
    "commented header, repeated": (b"# x,y,c\n1,5,a\nx,y,c\n2,7,b\n", {}, PARSED_ROWS[:2]),
    "orange lone flag": (b"c#x,y\nu,v\nu,w\n,,,note\n", {}, [["u", "v"], ["u", "w"]]),
    "orange flag row": (b"C#x,cD#c\n,class\n1,a\n2,b\n", {}, [["", "class"], ["1", "a"], ["2", "b"]]),
    "ods merged block": (create_ods_with_merged_block(), {}, [["a", "1"], ["", "2"]]),
    "big5": ("x,c\n1,碁€\n".encode("cp950"), {"encoding": "big5"}, [["1", "碁€"]]),
    "gbk": ("x,c\n1,€𠀀\n".encode("gb18030"), {"encoding": "GBK"}, [["1", "€𠀀"]]),
    "shift_jis": ("x,c\n1,①\n".encode("cp932"), {"encoding": "shift_jis"}, [["1", "①"]]),
    "euc-kr": ("x,c\n1,똠\n".encode("cp949"), {"encoding": "euc-kr"}, [["1", "똠"]]),
    "merged block": (
        create_workbook({"S": [["x", "c"], [1, "a"], [2]]}, lambda book: book["S"].merge_cells("B2:C3")),
        {},
        [["1", "a"], ["2", ""]],
    ),
}


def open_as_project(data, options):
    document = {
        "format": "knn-lab-project",
        "version": 1,
        "state": {"source": {"reading": options}},
        "files": {"source": {"name": "a", "data": compress_to_text(data)}},
    }
    return read_project(InputFile("a.knn.json", json.dumps(document).encode()))


def open_as_link(data, options):
    separator = {character: name for name, character in SEPARATORS.items()}[options["separator"]]
    body = f"v=1&encoding={options['encoding']}&header={'yes' if options['header'] else 'no'}"
    body += f"&separator={separator}&name=a&data={compress_to_text(data)}"
    return parse_fragment(f"{body}&check={zlib.crc32(body.encode()):08x}").snapshot


def read_rows(snapshot):
    source = restore_state(snapshot, "en")["source"]
    return get_rows(source["file"].read_table(source["reading"]))


@pytest.mark.parametrize("open_snapshot", [open_as_project, open_as_link])
@pytest.mark.parametrize(("data", "options", "expected"), CASES.values(), ids=list(CASES))
def test_version_1_rows_are_preserved(open_snapshot, data, options, expected):
    snapshot = open_snapshot(data, {"encoding": "utf-8", "header": True, "separator": ",", **options})
    assert read_rows(snapshot) == expected
    assert read_rows(parse_fragment(format_fragment(Link(snapshot))).snapshot) == expected


def test_table_attached_as_csv_keeps_every_row():
    rows = [["Title"], ["x", "y", "c"], ["m", "s"], [1, 5, "a"], [2, 7, "b"], [4, 6, "a"], [7, 18, "Total"]]
    for options in ({}, {"subheader_rows": 0, "footer_rows": 0}):
        table = read_table(create_workbook({"S": rows}), "a", options)
        assert table.n_rows == (5 if options else 3)
        assert get_rows(read_table(format_csv(table), "a", get_csv_options(table))) == get_rows(table)

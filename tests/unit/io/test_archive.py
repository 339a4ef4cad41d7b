import gzip

import pytest

from knncore.errors import InputError
from knncore.io import limits, load_bytes, read_table
from tests.helpers.table_files import create_workbook, create_zip, get_read_error, get_rows

CSV = b"x,label\n1,a\n2,b\n"
ROWS = [["1", "a"], ["2", "b"]]
CLUTTER = dict.fromkeys(["__MACOSX/d/._t.csv", "d/.DS_Store", "README.txt", "t.names", "Index", "d/"], "text")


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(CSV),
        gzip.compress(CSV[:10]) + gzip.compress(CSV[10:]),
        gzip.compress(CSV.decode().encode("utf-16")),
        create_zip({"d/t.csv": CSV, "notes.txt": "about", **CLUTTER}),
        create_zip({"./table.txt": CSV, **CLUTTER}),
        create_zip({"sales_2024.txt": CSV}),
        create_zip({"t.csv.gz": gzip.compress(CSV)}),
        create_zip(
            {"t.xlsx": create_workbook({"S": [["x", "label"], [1, "a"], [2, "b"]]}), "~$t.xlsx": "lock"}
        ),
    ],
    ids=range(8),
)
def test_archive_reads_as_its_table(data):
    assert get_rows(read_table(data, "a", {})) == ROWS


def set_encrypted_flag(data):
    offset = data.rindex(b"PK\x01\x02") + 8
    return data[:offset] + b"\x01" + data[offset + 1 :]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (create_zip({"train.csv": CSV, "test.csv": CSV}), "several_tables"),
        (create_zip({"sales_1.txt": CSV, "sales_2.txt": CSV}), "several_tables"),
        (create_zip(CLUTTER), "no_table_inside"),
        (create_zip({}), "no_table_inside"),
        (gzip.compress(gzip.compress(gzip.compress(CSV))), "no_table_inside"),
        (create_zip({"t.csv": CSV})[:-30], "broken_archive"),
        (gzip.compress(CSV)[:-6], "broken_archive"),
        (set_encrypted_flag(create_zip({"t.csv": CSV})), "password"),
        (create_zip({"t.sav": b"$FL2@(#) SPSS"}), "statistics_file"),
    ],
    ids=range(9),
)
def test_invalid_archive_is_rejected(data, expected):
    assert get_read_error(data)[0] == expected


@pytest.mark.parametrize("compress", [gzip.compress, lambda data: create_zip({"t.csv": data})])
def test_size_limit_applies_to_the_unpacked_content(monkeypatch, compress):
    content = CSV + b"3,c\n" * 1000
    monkeypatch.setattr(limits, "MAX_BYTES", len(content))
    assert read_table(compress(content), "a", {}).n_rows == 1002
    assert get_read_error(compress(content + b"\n"))[0] == "archive_too_large"


def test_directory_packs_only_its_data(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_bytes(CSV)
    (tmp_path / "notes.txt").write_text("confidential")
    data = load_bytes(tmp_path)
    assert get_rows(read_table(data, "a", {})) == ROWS
    assert b"notes.txt" not in data
    monkeypatch.setattr(limits, "MAX_DIRECTORY_FILES", 1)
    with pytest.raises(InputError, match="more than 1 files"):
        load_bytes(tmp_path)

import pytest

from knncore.datasets import build_dataset
from knncore.io import limits, load_bytes, read_table
from tests.helpers.table_files import create_zip, get_read_error, get_rows

FILES = {
    "latest/testShapes/bar_0.txt": "010\r\n010\r\n",
    "latest/trainingShapes/bar_10.txt": "100\n100",
    "latest/trainingShapes/bar_2.txt": "\ufeff001 \n001 \n\n",
    "latest/trainingShapes/flat_line_1.txt": "1 1 1\n0 0 0\n",
    "latest/README.txt": "Shapes",
    "__MACOSX/latest/trainingShapes/._bar_2.txt": "junk",
}


def test_bitmaps_become_rows_with_the_test_directory_last():
    table = read_table(create_zip(FILES), "a.zip", {})
    assert table.names == [*(f"pixel_{index}" for index in range(6)), "label", "file"]
    assert get_rows(table) == [
        [*"001001", "bar", "latest/trainingShapes/bar_2.txt"],
        [*"100100", "bar", "latest/trainingShapes/bar_10.txt"],
        [*"111000", "flat_line", "latest/trainingShapes/flat_line_1.txt"],
        [*"010010", "bar", "latest/testShapes/bar_0.txt"],
    ]
    assert (table.image_shape, table.test_rows.tolist()) == ((2, 3), [False, False, False, True])
    dataset = build_dataset(table, {})
    assert (dataset.X.shape, dataset.classes) == ((4, 6), ["bar", "flat_line"])


@pytest.mark.parametrize(
    ("directories", "expected"),
    [
        (["", ""], None),
        (["test/", "test/"], None),
        (["train/", "latest/"], None),
        (["tests/train/", "tests/Test/"], [False, True]),
        (["训练集/", "测试集/"], [False, True]),
    ],
)
def test_test_directory_detection(directories, expected):
    files = {f"{directory}7_{number}.txt": "01\n10" for number, directory in enumerate(directories)}
    test_rows = read_table(create_zip(files), "a.zip", {}).test_rows
    assert (None if test_rows is None else test_rows.tolist()) == expected


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_labels_in_paths_without_the_utf_8_flag(encoding):
    label = "圆形图案".encode(encoding)
    placeholder = "x" * len(label)
    data = create_zip({f"{placeholder}_{number}.txt": "01\n10" for number in range(3)})
    table = read_table(data.replace(placeholder.encode(), label), "a.zip", {})
    assert table.get_texts(4, slice(None)) == ["圆形图案"] * 3


def test_directory_reads_as_its_zip(tmp_path):
    for path, content in FILES.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content.encode())
    from_directory, from_zip = (
        read_table(data, "a", {}) for data in (load_bytes(tmp_path), create_zip(FILES))
    )
    assert get_rows(from_directory) == get_rows(from_zip)
    assert from_directory.test_rows.tolist() == from_zip.test_rows.tolist()


@pytest.mark.parametrize("content", ["01\n10\n11", "010\n01", "0x0\n010", ""])
def test_invalid_bitmap_is_named(content):
    error = get_read_error(create_zip({**FILES, "odd_1.txt": content}))
    assert error == ("bad_bitmap", {"file": "odd_1.txt", "height": 2, "width": 3})


def test_cell_limit_applies(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 31)
    assert get_read_error(create_zip(FILES))[0] == "too_many_cells"

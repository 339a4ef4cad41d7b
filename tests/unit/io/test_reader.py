"""Text files as people save them. Each must read as the clean one does, or say why it can't."""

import numpy as np
import pytest

from knncore import progress
from knncore.datasets import build_dataset
from knncore.io import delimited, limits, read_table, read_text
from tests.helpers.table_files import get_note_codes, get_read_error, get_rows

HEADER = "height,price,label\n"
ROWS = "1.5,1200,not fire\n2.25,-30,fire\n0.75,45000,not fire\n3,7,fire\n"
CLEAN = HEADER + ROWS
NUMBERS = [[1.5, 1200], [2.25, -30], [0.75, 45000], [3, 7]]
ALIGNED = "height   price  label\n1.5       1200  not fire\n2.25       -30  fire\n0.75     45000  not fire\n"
ARFF = """% A comment
@RELATION fires
@attribute height REAL
@attribute 'price' numeric
@attribute label {fire, 'not fire'}
@data
1.5,1200,'not fire' % another
2.25, -30, fire
{0 0.75, 1 45000, 2 "not fire"}
{0 3, 1 7}
"""


EQUIVALENT_FILES = {
    "clean": (CLEAN, []),
    "crlf": (CLEAN.replace("\n", "\r\n"), []),
    "cr": (CLEAN.replace("\n", "\r").rstrip(), []),
    "tabs": (CLEAN.replace(",", "\t"), []),
    "bars": (CLEAN.replace(",", "|"), []),
    "doubled tabs": (CLEAN.replace(",", "\t").replace("\t-30", "\t\t-30"), []),
    "spaces after commas": (CLEAN.replace(",", ", ").replace("not fire", '"not fire"'), []),
    "aligned": (ALIGNED + "3            7  fire\n", []),
    "spaces and quotes": (CLEAN.replace("not fire", '"not fire"').replace(",", " "), []),
    "decimal commas": (CLEAN.replace(",", ";").replace(".", ","), []),
    "thousands points": (
        CLEAN.replace(",", ";").replace(".", ",").replace("45000", "45.000"),
        ["comma_assumed"],
    ),
    "thousands commas": (CLEAN.replace("1200", '"1,200"').replace("45000", '"45,000"'), []),
    "full width": (CLEAN.replace("1.5", "\uff11．\uff15").replace("-30", "－\uff13\uff10"), []),
    "Chinese commas": (CLEAN.replace(",", "，"), []),
    "units": (CLEAN.replace(",not", " kg,not").replace(",fire", " kg,fire"), []),
    "currency": (CLEAN.replace(",not", " €,not").replace(",fire", "€,fire"), []),
    "mixed signs": (CLEAN.replace("1200", "1200%"), []),
    "empty rows": ("\n" + HEADER + ",,\n  \n" + ROWS + ",,\n\n", []),
    "trailing separators": (CLEAN.replace("\n", ",,\n"), []),
    "trailing separator in the header": (HEADER.replace("\n", ",\n") + ROWS, []),
    "trailing separators in the rows": (HEADER + ROWS.replace("\n", ",\n"), []),
    "title": ("Fires in 2020\n\n" + CLEAN, ["title_skipped"]),
    "export details": ("Exported,2020-01-31\nRows,4\n" + CLEAN, ["title_skipped"]),
    "group names": ("Measured,,Result\n" + CLEAN, ["title_skipped"]),
    "units row": (HEADER + "m,$,\n" + ROWS, ["units_skipped"]),
    "stacked": (
        "North,,\n" + CLEAN.replace("0.75", ",,\nSouth,,\n" + HEADER + "0.75"),
        ["title_skipped", "header_repeated"],
    ),
    "totals": (CLEAN + "Total,46177,\n", ["total_skipped"]),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), []),
    "fence": (f"```csv\n{CLEAN}```\n", []),
    "comments": ("# Fires, by height\n#\n" + CLEAN, ["comments_skipped"]),
    "numpy's header": ("# " + CLEAN, []),
    "arff": (ARFF, []),
    "orange": ((HEADER + "c,continuous,d\n,,class\n" + ROWS).replace(",", "\t"), []),
    "orange under a title": (
        ("Fires\n" + HEADER + "c,c,d\n,,class\n" + ROWS).replace(",", "\t"),
        ["title_skipped"],
    ),
    "orange in letters": (
        (HEADER + "c,c,fire not\\ fire\nunit=two\\ words,,class\n" + ROWS).replace(",", "\t"),
        [],
    ),
    "orange without roles": ((HEADER + "continuous,c,d\n,,\n" + ROWS).replace(",", "\t"), []),
    "orange in one row": ("C#height,price,cD#label\n" + ROWS, []),
}


@pytest.mark.parametrize(("text", "notes"), EQUIVALENT_FILES.values(), ids=list(EQUIVALENT_FILES))
def test_variant_parses_like_the_clean_file(text, notes):
    table = read_table(text.encode(), "any.name", {})
    dataset = build_dataset(table, {})
    assert table.names == ["height", "price", "label"]
    assert dataset.X.tolist() == NUMBERS
    assert (dataset.classes, dataset.y.tolist()) == (["fire", "not fire"], [1, 0, 1, 0])
    assert get_note_codes(table) == notes
    assert get_rows(read_table(text.encode(), "any.name", table.reading)) == get_rows(table)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (ROWS, False),
        ("18,90\n", False),
        ("s,c,d\nd,c,s\nc,c,c\ns,d,d\nd,d,c\n", False),
        ("1,2,3,A\n4,5,7,B\n2,2,9,B\n", False),
        ("oops,A\n1,A\n2,B\n", False),
        ("low,red,yes\nlow,blue,no\nhigh,red,yes\n", False),
        ("size,colour,bought\nlow,red,yes\nlow,red,no\nhigh,blue,yes\nhigh,red,no\n", True),
        ("0,1,2,3\n5.1,3.5,1.4,0\n4.9,3,1.4,1\n", True),
        ("name,2019,2020,class\na,1,2,x\nb,3,4,y\n", True),
        ("petal length\n1\n2\n3\n", True),
    ],
)
def test_header_is_inferred_and_can_be_overridden(text, header):
    lines = text.count("\n")
    table = read_text(text, {})
    assert (table.header, table.n_rows) == (header, lines - header)
    assert read_text(text + text.splitlines()[0].upper() + "9", {"header": not header}).header != header


def test_low_confidence_header_gets_a_note():
    assert get_note_codes(read_text("outlook,play\nsunny,no\nrain,yes\n", {})) == ["header_assumed"]


@pytest.mark.parametrize("text", ["Fires\n" + ROWS, CLEAN + "9\n", CLEAN + ",,fire\n" + HEADER])
def test_a_one_cell_line_is_a_row_unless_it_is_a_title_above_a_header(text):
    assert read_text(text, {}).n_rows == 5


def test_repeated_tabs_in_equal_width_rows_are_empty_cells():
    assert get_rows(read_text("a\tb\tc\n1\t\tx\n\t2\ty\n", {})) == [["1", "", "x"], ["", "2", "y"]]


def test_decimal_commas_between_spaces_are_not_separators():
    table = read_text("5,1  \t 3,5 a\n4,9 \t3,0\tb\n4,7   3,2   a\n", {})
    assert table.parse_numbers(1).tolist() == [3.5, 3, 3.2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"0.5","0.5","a\tb"\n"1.5","0.5","a\tb"\n', ","),
        ('"0.5" "a\tb"\n"1.5" "a\tb"\n"2.5" "a\tb"\n', " "),
        ("0,00 red\n0,25 red\n1,50 semi;colon\n", " "),
    ],
)
def test_separator_characters_in_content_do_not_decide_the_dialect(text, expected):
    assert read_text(text, {"header": False}).reading["separator"] == expected


def test_r_row_names():
    table = read_text('"a b" "c"\n"Mazda RX4" 1.5 "x"\n"Fiat \\"128\\"" 2.5 "y z"\n', {})
    assert (table.headings, get_note_codes(table)) == (["", "a b", "c"], ["row_names"])
    assert get_rows(table) == [["Mazda RX4", "1.5", "x"], ['Fiat "128"', "2.5", "y z"]]


@pytest.mark.parametrize("chunk", [7, 1000])
def test_quoted_separators_and_line_breaks(monkeypatch, chunk):
    monkeypatch.setattr(delimited, "_CHUNK_BYTES", chunk)
    table = read_text('x,text\n1,"a, b"\n2,"one\ntwo ""2""\n"\n3,5" pipe\n4,""\n', {})
    assert table.get_texts(1, slice(None)) == ["a, b", 'one\ntwo "2"\n', '5" pipe', ""]


def test_unclosed_quote_does_not_consume_later_rows():
    table = read_text('x,text\n1,"open\n2,b\n3,c\n', {})
    assert table.get_texts(1, slice(None)) == ['"open', "b", "c"]
    assert table.notes == [{"code": "tables.unclosed_quote", "values": {"lines": [2]}}]


def test_ragged_row_is_reported_and_preserved():
    table = read_text(CLEAN.replace("-30,", "-30,5,"), {})
    assert table.notes == [{"code": "tables.ragged", "values": {"rows": [2], "cells": 3}}]
    assert get_rows(table)[1] == ["2.25", "-30", "5", "fire"]


@pytest.mark.parametrize(
    ("text", "inferred", "note", "other"),
    [('x,y\n"1,234",a\n', 1234, "point_assumed", ","), ("x;y\n1,234;a\n", 1.234, "comma_assumed", ".")],
)
def test_ambiguous_decimal_mark_is_reported_and_can_be_overridden(text, inferred, note, other):
    table, overridden = read_text(text, {}), read_text(text, {"decimal": other})
    assert (table.parse_numbers(0)[0], get_note_codes(table)) == (inferred, [note])
    assert ({inferred, overridden.parse_numbers(0)[0]}, get_note_codes(overridden)) == ({1234, 1.234}, [])


def test_each_column_keeps_its_own_decimal_mark():
    table = read_text("a;b;c\n1,5;0.125;2,25\n1,234;1.234;3,5\n", {})
    assert (table.parse_numbers(0)[1], table.parse_numbers(1)[1], get_note_codes(table)) == (1.234, 1.234, [])


SIMPLIFIED = "色泽,密度,好瓜\n青绿,0.697,是\n乌黑,0.774,是\n浅白,0.245,否\n"
TRADITIONAL = "電影名稱,打鬥鏡頭,類型\n美麗的女人,1,愛情片\n長刀與機器殺手,101,動作片\n"
FRENCH = "qualité,température,goût\nélevée,21.5,sucré\nmédiocre,19.0,âpre\n"


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [
        (SIMPLIFIED, "utf-8", "utf-8"),
        (SIMPLIFIED, "utf-8-sig", "utf-8"),
        (SIMPLIFIED, "utf-16", "utf-16"),
        (SIMPLIFIED, "gbk", "gb18030"),
        (TRADITIONAL, "big5", "cp950"),
        (FRENCH, "cp1252", "cp1252"),
    ],
)
def test_encodings(text, encoding, expected):
    table = read_table(text.encode(encoding), "a.csv", {})
    assert [table.names, *get_rows(table)] == [line.split(",") for line in text.splitlines()]
    assert table.reading["encoding"] == expected
    assert get_note_codes(table) == ([] if expected.startswith("utf") else ["encoding_guessed"])


@pytest.mark.parametrize("word", ["Győr", "Ελλάδα", "αβγ", "да", "m²"])
@pytest.mark.parametrize("n_rows", [4, 100])
def test_utf_8_that_is_also_valid_gbk_stays_utf_8(word, n_rows):
    text = "x,y,label\n" + f"1.5,2.5,{word}\n3.5,4.5,other\n" * n_rows
    assert text.encode().decode("gb18030") != text
    assert get_rows(read_table(text.encode(), "a.csv", {}))[0][2] == word


@pytest.mark.parametrize(
    ("word", "encoding"), [("Lië Rälî-Reçmüsî", "utf-8"), ("Łódź", "utf-8"), ("小说", "gbk")]
)
def test_ambiguous_encoding_is_correct_or_reported(word, encoding):
    data = ("x,y,label\n" + f"1.5,2.5,{word}\n3.5,4.5,other\n" * 4).encode(encoding)
    table = read_table(data, "a.csv", {})
    assert get_rows(table)[0][2] == word or get_note_codes(table) == ["encoding_guessed"]
    assert get_rows(read_table(data, "a.csv", {"encoding": encoding}))[0][2] == word


@pytest.mark.parametrize(("header", "encoding"), [("身高,体重,性别", "gbk"), ("身高,體重,性別", "cp950")])
def test_legacy_encoding_of_a_header_above_numbers(header, encoding):
    text = f"{header}\n" + "".join(f"{150 + row % 40}.5,-{row % 7},{row % 2}\n" for row in range(500))
    assert read_table(text.encode(encoding), "a.csv", {}).names == header.split(",")


def test_a_named_encoding_is_used():
    assert (
        read_table("名前,x\nすし,1\n".encode("shift_jis"), "a", {"encoding": "shift_jis"}).names[0] == "名前"
    )


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (HEADER.encode(), {}, "only_header"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, {}, "not_text"),
        (b"x,y\n\x81 \x8d,\x90\n", {}, "unknown_encoding"),
        (b"%PDF-1.7\n1 0 obj\n", {}, "document"),
        (b"<html><table><tr><td>1", {}, "document"),
        (b'[{"x": 1, "y": 2}]', {}, "document"),
        (SIMPLIFIED.encode("gbk"), {"encoding": "utf-8"}, "wrong_encoding"),
        (CLEAN.encode(), {"encoding": "klingon"}, "no_such_encoding"),
        (CLEAN.encode(), {"encoding": "hex"}, "no_such_encoding"),
        (ARFF.replace("{0 3", "{9 3").encode(), {}, "sparse_column"),
    ],
)
def test_invalid_input_is_rejected(data, options, code):
    assert get_read_error(data, options)[0] == code


@pytest.mark.parametrize(
    ("limit", "size", "text", "code"),
    [
        ("MAX_BYTES", len(CLEAN), CLEAN, "too_large"),
        ("MAX_CELLS", 15, CLEAN, "too_many_cells"),
        ("MAX_CELLS", 20, "1,2,3,4,5\n1\n2\n3\n", "too_many_cells"),
        ("MAX_COLUMNS", 3, CLEAN, "too_many_columns"),
    ],
)
def test_limits(monkeypatch, limit, size, text, code):
    monkeypatch.setattr(limits, limit, size)
    assert read_table(text.encode(), "a.csv", {"separator": ","}).n_rows == 4
    monkeypatch.setattr(limits, limit, size - 1)
    assert get_read_error(text.encode(), {"separator": ","})[0] == code


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
        (b"$FL3@(#) IBM SPSS STATISTICS", "SPSS"),
        (b"0" * 40 + b"ASCII SPSS PORT FILE", "SPSS"),
        (b"<stata_dta><header><release>118", "Stata"),
        (b"\x72\x02\x01\x00\x03\x00", "Stata"),
        (b"PAR1\x15\x04\x15", "Parquet"),
        (b"ARROW1\0\0", "Feather"),
        (b"BZh91AY&SY", "bzip2"),
        (b"a.csv".ljust(257, b"\0") + b"ustar\x0000", "tar"),
    ],
)
def test_unsupported_format_is_named(prefix, expected):
    assert get_read_error(prefix + bytes(100))[1]["format"] == expected


@pytest.mark.parametrize("heading", ["PAR1", "$FL2", "BZh", "ARROW1"])
def test_heading_that_resembles_a_signature_is_text(heading):
    assert read_table(f"{heading},y\n1,a\n2,b\n".encode(), "a", {}).names == [heading, "y"]


@pytest.mark.parametrize("piece", ["a,", "a b ", "a;b\t"])
def test_long_quoted_cell_is_one_cell(piece):
    cell = piece * 300_000
    table = read_text(f'x,text,label\n1,"{cell}",a\n2,b,c\n', {})
    assert get_rows(table) == [["1", cell, "a"], ["2", "b", "c"]]


@pytest.mark.parametrize("piece", ["a,b\n", "a b c\n", "a;b;c\n"])
def test_multiline_cell_over_the_limit_is_rejected_as_too_long(piece):
    text = f'x,text,label\n1,"{piece * 300_000}",a\n2,b,c\n'
    assert get_read_error(text.encode())[0] == "cell_too_long"


def test_unclosed_quote_in_a_long_file_is_not_a_long_cell():
    table = read_text('x,text\n1,"open\n' + "2,b\n" * 200_000 + '3,"c"\n', {})
    assert (table.n_rows, get_note_codes(table)) == (200_002, ["unclosed_quote"])


@pytest.mark.parametrize("separator", [",", " "])
def test_reading_reports_steady_progress(monkeypatch, separator):
    monkeypatch.setattr(delimited, "_CHUNK_BYTES", 100)
    text, fractions = f"1.5{separator}2{separator}a\n" * 500, []
    with progress.observe_progress(fractions.append):
        assert read_text(text, {}).n_rows == 500
    steps = np.diff([*fractions, 1])
    assert steps.min() > -1e-9
    assert steps.max() < 0.1

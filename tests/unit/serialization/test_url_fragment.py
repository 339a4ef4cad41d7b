"""URL fragments: round trips, corruption detection, and exclusion of the user's data."""

import zlib
from typing import Union, get_args, get_origin, get_type_hints, is_typeddict
from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knncore.app.handlers.sharing import create_share_link, get_url_fragment
from knncore.errors import InputError
from knncore.experiment.config import InputFile
from knncore.messages import render
from knncore.serialization.schema import VERSION, flatten_state, unflatten_state
from knncore.serialization.snapshot import Snapshot
from knncore.serialization.state import State
from knncore.serialization.url_fragment import MAX_DATA_BYTES, Link, format_fragment, parse_fragment
from knncore.utils.compression import compress_to_text
from tests.helpers.sessions import store_file
from tests.helpers.sharing_examples import (
    FILES,
    ORCHARD_CSV,
    SAMPLE_STATE,
    TEXT_FILES_STATE,
    WORKBOOK_STATE,
    compute_results,
    create_session,
    iter_leaves,
    open_bytes,
    open_link,
)

EXAMPLES = [SAMPLE_STATE, TEXT_FILES_STATE, WORKBOOK_STATE]
MINIMAL_STATE = {
    "source": {"sample": "dating"},
    "settings": {"k": 7},
    "case": {},
    "view": "explore",
    "language": "en",
}


def iter_declared_paths(hint, path=""):
    if is_typeddict(hint):
        for key, child_hint in get_type_hints(hint).items():
            yield from iter_declared_paths(child_hint, f"{path}.{key}")
    elif hint is InputFile:
        yield from (f"{path}.id", f"{path}.name")
    elif get_origin(hint) is Union:
        for alternative in get_args(hint):
            yield from iter_declared_paths(alternative, path)
    elif get_origin(hint) in (dict, list):
        yield from iter_declared_paths(get_args(hint)[-1], f"{path}.*")
    else:
        yield path


def get_error_code(fragment):
    reply = open_link(fragment)[1]
    assert reply["opened"] is None, fragment
    assert render(reply["error"])
    return reply["error"]["code"].removeprefix("share.")


def create_link_with_data(state):
    return create_share_link(create_session(), state, "", True)["url"]


def append_checksum(body):
    return f"{body}&check={zlib.crc32(body.encode()):08x}"


def test_examples_set_every_state_field():
    assert {path for state in EXAMPLES for path, _ in iter_leaves(state)} == set(iter_declared_paths(State))


@pytest.mark.parametrize("state", EXAMPLES)
def test_every_field_except_files_round_trips(state):
    restored = {"view": "explore"} | unflatten_state(
        parse_fragment(format_fragment(Link(Snapshot(flatten_state(state))))).snapshot.values
    )
    assert sorted(iter_leaves(restored)) == sorted(
        leaf for leaf in iter_leaves(state) if ".file." not in leaf[0]
    )


def test_sample_state_round_trips_exactly():
    assert open_link(get_url_fragment(create_session(), SAMPLE_STATE))[1]["opened"]["state"] == SAMPLE_STATE


def test_links_are_short_and_readable():
    assert get_url_fragment(create_session(), MINIMAL_STATE) == append_checksum(
        "v=2&sample=dating&k=7&lang=en"
    )


cell_texts = st.text(
    st.sampled_from("~&=%,:;+# as2C\n中") | st.characters(codec="utf-8", exclude_characters="\0")
)
cell_mappings = st.dictionaries(st.integers(1, 70).map(str), cell_texts, max_size=3)


@given(query=cell_mappings.filter(bool), values=cell_mappings, label=cell_texts, p=st.floats(1, 1e300))
def test_text_round_trips_under_any_percent_encoding(query, values, label, p):
    edits = [
        {"action": "add", "values": values, "label": label},
        {"action": "move", "row": 1, "values": values},
    ]
    fields = {"case": query, "edits": edits, "p": p}
    fragment = format_fragment(Link(Snapshot(fields)))
    for encoded in (fragment, unquote(fragment), quote(unquote(fragment), safe="")):
        assert parse_fragment(encoded).snapshot.values == fields


@pytest.mark.parametrize("state", [SAMPLE_STATE, TEXT_FILES_STATE])
def test_truncation_and_corruption_are_detected(state):
    for link in (get_url_fragment(create_session(), state), create_link_with_data(state)[1:]):
        for end in range(1, len(link)):
            assert get_error_code(link[:end]) == "link_cut"
            get_error_code(link[:end] + link[end + 1 :])
            get_error_code(link[: end - 1] + ("7" if link[end - 1] != "7" else "8") + link[end:])
            get_error_code(link[end:])
        assert get_error_code(link + "0") == "link_changed"


def test_handwritten_link_needs_no_version():
    state = open_link("sample=dating&lang=zh-Hans&k=7&hide=k,tune&")[1]["opened"]["state"]
    assert state == {**MINIMAL_STATE, "language": "zh-Hans", "hidden": ["k", "tune"]}
    assert open_link("lang=zh-Hant")[1]["opened"]["state"]["source"] == {"sample": "movies"}


@pytest.mark.parametrize(
    ("fragment", "code"),
    [
        (f"v={VERSION + 1}&anything=at-all", "link_newer"),
        (append_checksum("v=0&k=1"), "link_changed"),
        (append_checksum("v=1&sample=iris&colour=red"), "unknown_field"),
        ("k=0", "out_of_range"),
        ("k=2.5", "out_of_range"),
        ("k=" + "9" * 5000, "out_of_range"),
        ("p=nan", "out_of_range"),
        ("p=inf", "out_of_range"),
        ("step=7", "out_of_range"),
        ("k=1&k=2", "link_unreadable"),
        ("sample", "link_unreadable"),
        ("lang=fr", "not_a_choice"),
        ("column-weights=2:-1", "bad_value"),
        ("case=2:1,2:3", "bad_value"),
        ("split=half", "bad_value"),
        ("edits=move,2:5", "bad_value"),
        ("edits=remove:70", "plot.edit_no_row"),
        ("lesson=deciding:50", "bad_value"),
        ("case=9:1", "no_such_column"),
        ("axes=2,9", "no_such_column"),
        ("sample=unicorns", "study.no_such_sample"),
        ("name=a.csv&data=AAAA", "link_unreadable"),
        (f"name=a.csv&data={compress_to_text(bytes(MAX_DATA_BYTES + 1))}", "unpacks_too_large"),
        (f"sample=iris&name=a.csv&data={compress_to_text(FILES['orchard'])}", "needs_one_source"),
        ("case=2:" + "1" * 10**6, "link_too_long"),
    ],
    ids=lambda text: text[:30],
)
def test_invalid_link_reports_the_cause(fragment, code):
    assert get_error_code(fragment) == code


def test_rejected_link_stores_no_file_and_reports_whether_it_has_data():
    session, reply = open_link(f"case=9:1&name=a.csv&data={compress_to_text(FILES['orchard'])}")
    assert (session.file_contents, reply["carries_data"]) == ({}, True)
    link = create_link_with_data(TEXT_FILES_STATE)
    assert all(
        open_link(link[:end])[1]["carries_data"] for end in range(link.index("&case=") + 6, len(link) + 1)
    )
    assert not open_link(get_url_fragment(create_session(), SAMPLE_STATE)[:-3])[1]["carries_data"]


def test_link_without_data_is_independent_of_file_contents():
    session = create_session()
    other = (
        ORCHARD_CSV.replace("重量", "pay").replace("桃", "sacked").replace("红", "red").replace(";1", ";7")
    )
    edits = [{"action": "relabel", "row": 2, "label": "sacked"}, {"action": "remove", "row": 3}]
    source = {
        **TEXT_FILES_STATE["source"],
        "file": store_file(session, "staff.csv", other.encode("gb18030")),
        "edits": edits,
    }
    other_state = {
        **TEXT_FILES_STATE,
        "source": source,
        "second": {"file": store_file(session, "x", b"a,b\n1,2\n")},
        "case": {"3": "red"},
    }
    assert get_url_fragment(session, other_state) == get_url_fragment(session, TEXT_FILES_STATE)
    assert (
        create_share_link(session, other_state, "", False)["url"]
        == f"#{get_url_fragment(session, other_state)}"
    )


def test_link_without_data_requests_its_file_and_selects_the_sheet_by_number():
    state = {**WORKBOOK_STATE, "settings": {"k": 3, "feature_weights": {"2": 4}}}
    link = get_url_fragment(create_session(), state)
    assert "sheet=2&" in link
    assert "%" not in link
    assert open_link(link)[1]["opened"]["state"]["source"] == {}
    session, opened = open_bytes(FILES["book"], link)
    without_second = {key: value for key, value in state.items() if key != "second"}
    assert compute_results(session, opened["state"]) == compute_results(create_session(), without_second)
    omitted_note, column_note = map(render, opened["notes"])
    assert "second file" in omitted_note
    assert "2 (重量)" in column_note


@pytest.mark.parametrize(
    ("rows", "code"),
    [("a,b,c,d\n1,2,3,x\n4,5,6,y\n", "misfit_width"), ("a,b,c\nu,2,x\nv,5,y\nu,1,x\n", "misfit_kind")],
)
def test_column_settings_are_rejected_for_an_incompatible_file(rows, code):
    session = create_session()
    state = {
        **MINIMAL_STATE,
        "source": {"file": store_file(session, "mine.csv", b"a,b,c\n1.5,2,x\n4,5,y\n3,1,x\n")},
    }
    assert open_bytes(rows.encode(), get_url_fragment(session, state))[1]["state"]["settings"] == {"k": 7}
    with pytest.raises(InputError) as error:
        open_bytes(
            rows.encode(), get_url_fragment(session, {**state, "settings": {"feature_weights": {"1": 2}}})
        )
    assert error.value.message["code"] == f"share.{code}"


@pytest.mark.parametrize("state", [TEXT_FILES_STATE, WORKBOOK_STATE])
def test_link_with_data_gives_the_same_results(state):
    session, reply = open_link(create_link_with_data(state))
    assert reply["carries_data"]
    assert compute_results(session, reply["opened"]["state"]) == compute_results(create_session(), state)


def test_link_includes_only_the_sheets_in_use():
    session, _ = open_link(create_link_with_data(WORKBOOK_STATE))
    assert [data.decode().splitlines()[:2] for data in session.file_contents.values()] == [
        ["编号,重量,颜色,品种", "00001,14.1,绿,桃"],
        ["编号,重量,颜色", "00001,14.1,绿"],
    ]


def test_link_over_2000_characters_has_a_warning():
    remaining_length = 2000 - len(create_share_link(create_session(), MINIMAL_STATE, "", False)["url"])
    assert create_share_link(create_session(), MINIMAL_STATE, "x" * remaining_length, False)["notes"] == []
    assert "2001 characters" in render(
        create_share_link(create_session(), MINIMAL_STATE, "x" * (remaining_length + 1), False)["notes"][0]
    )


@pytest.mark.parametrize("ending", [".", ")", ").", "%29", "。", "”,"])
def test_sentence_punctuation_after_link_is_ignored(ending):
    with_checksum = get_url_fragment(create_session(), MINIMAL_STATE)
    for fragment in (with_checksum, "sample=dating&k=7", "sample=movies&edits=relabel:1,as:A (old)"):
        assert parse_fragment(fragment + ending) == parse_fragment(fragment)
    assert parse_fragment(fragment + ending).snapshot.values["edits"][0]["label"] == "A (old)"

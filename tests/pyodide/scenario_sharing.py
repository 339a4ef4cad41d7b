"""Links and projects, written and read."""

from knncore.app.handlers.sharing import create_share_link, get_url_fragment, save_project
from knncore.app.session import Session
from tests.helpers.replay_steps import Step, expect_error, expect_result

ROWS = "x,颜色,label\n0,红,A\n1,红,A\n2,,A\n9,蓝,B\n8,绿,B\n7,蓝,B\n".encode()
FILE = {"id": "rows", "name": "表.csv"}
FILE_STATE = {
    "source": {"file": FILE},
    "settings": {"k": 1, "feature_weights": {"1": 0.5}},
    "case": {"2": "蓝"},
    "view": "test",
    "language": "zh-Hans",
}
SAMPLE_STATE = {**FILE_STATE, "source": {"sample": "movies"}, "case": {"2": "50"}}

session = Session()
resolved_state = {**FILE_STATE, "source": {"file": session.create_file(**FILE, content=ROWS)}}
url = get_url_fragment(session, resolved_state)
with_data = create_share_link(session, resolved_state, "", True)["url"][1:]
open_arguments = {"reading": {}, "waiting_link": None, "language": "en"}

STEPS = [
    expect_error("tables.too_large", "files.check_file_size", {"name": "huge.csv", "size": 2**33}),
    expect_result("files.is_project_file", {}, ROWS),
    expect_result("files.is_project_file", {}, save_project(session, resolved_state)[:100]),
    expect_result("files.store_file", {"id": "rows"}, ROWS),
    expect_result("files.store_file", {"id": "saved"}, save_project(session, resolved_state)),
    expect_result("files.open_file", {**open_arguments, "file": FILE}),
    expect_result("files.check_usable", {"source": {"file": FILE}}),
    expect_result("files.open_file", {**open_arguments, "file": FILE, "waiting_link": url}),
    expect_result("files.open_file", {**open_arguments, "file": {"id": "saved", "name": "saved.json"}}),
]
for state in (FILE_STATE, SAMPLE_STATE):
    STEPS += [
        expect_result("sharing.get_url_fragment", {"state": state}),
        expect_result(
            "sharing.create_share_link", {"state": state, "site": "", "include_data": state is FILE_STATE}
        ),
        expect_result("sharing.save_project", {"state": state}),
    ]
for fragment, error_code in [
    (url, None),
    (with_data, None),
    (with_data[:-20], "share.link_cut"),
    ("sample=iris&seed=4294967295", None),
    ("k=0", "share.out_of_range"),
]:
    STEPS.append(
        Step("sharing.read_link", {"fragment": fragment, "id": "link", "language": "en"}, None, error_code)
    )
STEPS += [
    expect_result("headline.change_settings", {"state": FILE_STATE, "change": {"k": 2}, "cleared": ["p"]}),
    expect_result("data.change_columns", {"state": FILE_STATE, "change": {"2": {"role": "label"}}}),
    expect_result("data.reset_columns", {"state": FILE_STATE}),
    expect_result("data.change_reading", {"state": FILE_STATE, "reading": {"header": False}}),
]

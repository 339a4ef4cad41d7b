"""Links and projects written by version 1, which every later release must open with the same results.

The fixtures are never regenerated: a new version of a format gets its own directory.
"""

import json
import re
import shutil
import zlib
from pathlib import Path

import pytest

from knncore.cli.main import main
from knncore.errors import InputError
from knncore.experiment.batch import list_row_predictions, predict_batch
from knncore.serialization.schema import FIELDS
from tests.helpers.sharing_examples import compute_results, open_bytes, open_link
from tools.paths import ROOT

FIXTURE_DIRECTORY = ROOT / "tests" / "fixtures" / "v1"
EXPECTED = json.loads((FIXTURE_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
MANUAL = Path(ROOT, "docs", "sharing.md").read_text(encoding="utf-8")


def open_fixture(case):
    if "project" in case:
        return open_bytes((FIXTURE_DIRECTORY / case["project"]).read_bytes())
    if "file_from" in case:
        _, project = open_bytes((FIXTURE_DIRECTORY / case["file_from"]).read_bytes())
        return open_bytes(project["files"][0]["data"], case["link"][1:])
    session, reply = open_link(case["link"])
    return session, reply["opened"]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case.get("project") or case["link"][:24])
def test_version_1_results_are_unchanged(case):
    session, opened = open_fixture(case)
    state = opened["state"]
    results = compute_results(session, state)
    assert (results["classes"][results["label"]], results["mistakes"]) == (
        case["prediction"],
        case["mistakes"],
    )
    if "second" in case:
        assert [
            row["label"] for row in list_row_predictions(predict_batch(session.get_experiment(state)))
        ] == case["second"]
    if "state" in case:
        assert state == case["state"]


def test_manual_lists_every_field():
    listed = set(re.findall(r"^\| `([\w-]+)` \|", MANUAL, re.M))
    assert {key.removeprefix("second-") for key in FIELDS} <= listed


def test_manual_commands_succeed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FIXTURE_DIRECTORY / "text-files.knn.json", "orchard.knn.json")
    Path("next.csv").write_bytes("颜色,备注,重量\n紫,新,12.5\n".encode("gbk"))
    commands = re.findall(r"^knncore ([^#\n]+)", MANUAL, re.M)
    assert [main(command.split()) for command in commands] == [0, 0, 0, 0]
    assert Path("predicted.xlsx").exists()


def test_link_without_its_file_keeps_the_kinds_that_newer_rules_would_change():
    body = "v=1&without=file&fits=ncccc&column-weights=1:2&lang=en"
    link = f"{body}&check={zlib.crc32(body.encode()):08x}"
    rows = [
        f"{n}.5,{['850 g', '4.2 kg'][n % 2]},{['low', 'medium', 'high'][n % 3]},{'xy'[n % 2]},{'AB'[n % 2]}"
        for n in range(24)
    ]
    session, opened = open_bytes("\n".join(["a,mass,level,code,label", *rows]).encode(), link)
    kinds = [column.kind for column in session.get_dataset(opened["state"]["source"]).features]
    assert kinds == ["number", "category", "category", "category"]
    with pytest.raises(InputError) as error:
        open_bytes(
            "\n".join(["a,mass,level,code,label", *rows])
            .replace(",x,", ",1.5,")
            .replace(",y,", ",2,")
            .encode(),
            link,
        )
    assert error.value.message["code"] == "share.misfit_kind"

"""The manual's examples run and print the documented output, and its links resolve."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
import xlsxwriter

from knncore.app.handlers.headline import get_prediction
from knncore.app.handlers.sharing import read_link
from knncore.app.session import Session
from knncore.cli.main import main
from tools.paths import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ROWS = [
    ("width", "grams", "fruit"),
    *((1.5 + n % 3, 5.5 + n, "cherry") for n in range(12)),
    *((14.5 + n % 3, 900.5 + n, "melon") for n in range(12)),
    (2.25, 7.25, ""),
]


def parametrize_examples(find_examples):
    """Parametrize a test with `find_examples(text)` of every page. At least one example must exist."""
    cases = [
        pytest.param(page, example, id=f"{page}:{number}")
        for page, text in sorted(PAGES.items())
        for number, example in enumerate(find_examples(text), 1)
    ]
    assert cases
    return pytest.mark.parametrize(("page", "example"), cases)


def find_code_blocks(text, language):
    return [code for block_language, code in BLOCK.findall(text) if block_language == language]


def find_commands(text):
    lines = [line for _, code in BLOCK.findall(text) for line in code.splitlines()]
    return [line for line in lines if re.match(r"knncore (?!serve)", line)]


def find_example_links(text):
    return re.findall(r"#((?:v|sample|lang)=[^\s`)]+)", text)


def find_relative_links(text):
    targets = re.findall(r'\]\(([^)\s]+)\)|(?:src|href)="([^"]+)"', BLOCK.sub("", text))
    return [target for target in map("".join, targets) if not re.match(r"\w+:", target)]


def find_anchors(text):
    """The anchors that GitHub generates from the headings."""
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def create_input_files(arguments):
    """Create each file named in `arguments` in the working directory."""
    for name in arguments:
        if name.endswith(".csv"):
            Path(name).write_text("\n".join(",".join(map(str, row)) for row in ROWS))
        elif name.endswith(".xlsx"):
            with xlsxwriter.Workbook(name) as workbook:
                sheet = workbook.add_worksheet()
                for number, row in enumerate(ROWS):
                    sheet.write_row(number, 0, row)
        elif name.endswith(".knn.json"):
            create_input_files(["rows.csv"])
            assert main(["tune", "rows.csv", "-o", name]) == 0


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@parametrize_examples(lambda text: find_code_blocks(text, "python"))
def test_python_example_prints_the_output_in_its_comments(page, example, monkeypatch):
    create_input_files(re.findall(r'"([^"]+)"', example))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    stdout = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert stdout.splitlines() == re.findall(r"^ *print\(.*\)  # (.*)$", example, re.MULTILINE)


@parametrize_examples(find_commands)
def test_command_example_succeeds(page, example, capsys):
    arguments = shlex.split(example, comments=True)[1:]
    output_path = arguments[arguments.index("-o") + 1] if "-o" in arguments else None
    create_input_files(word for word in arguments if word != output_path)
    capsys.readouterr()
    assert main(arguments) == 0
    assert capsys.readouterr().out
    assert output_path is None or Path(output_path).stat().st_size


@parametrize_examples(find_example_links)
def test_example_link_opens(page, example):
    session = Session()
    reply = read_link(session, example, "link", "en")
    if example == "sample=our-fruit":  # This sample exists only in a custom build.
        assert reply["error"]["code"] == "study.no_such_sample"
        return
    assert reply["error"] is None
    state = reply["opened"]["state"]
    assert get_prediction(session, state, state["case"])["neighbors"]


@parametrize_examples(find_relative_links)
def test_relative_link_target_exists(page, example):
    path, _, anchor = unquote(example).partition("#")
    target = (ROOT / page).parent / path if path else ROOT / page
    assert target.exists()
    assert not anchor or anchor in find_anchors(target.read_text(encoding="utf-8"))

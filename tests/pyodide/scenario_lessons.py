"""Every step of every lesson, and the script for a sample and for a file."""

from knncore.app.lessons.steps import LESSONS
from tests.helpers.replay_steps import expect_result

TRAIN = "x,colour,label\n0,red,A\n1,red,A\n2,,A\n,blue,B\n9,blue,B\n8,绿,B\n".encode()
FILE = {"file": {"id": "script", "name": "it's.csv"}, "columns": {"1": {"kind": "number"}}}

STEPS = [
    expect_result("lessons.get_lesson_step", {"position": {"name": name, "step": step}})
    for name, steps in LESSONS.items()
    for step in range(1, len(steps) + 2)
]
STEPS += [
    expect_result(
        "script.get_script", {"config": {"source": {"sample": "penguins"}, "settings": {}}, "case": {"3": ""}}
    ),
    expect_result("files.store_file", {"id": "script"}, TRAIN),
    expect_result(
        "script.get_script", {"config": {"source": FILE, "settings": {"k": 1}}, "case": {"2": "绿"}}
    ),
    expect_result(
        "script.pack_script", {"config": {"source": FILE, "settings": {}}, "name": "a.py", "script": "pass"}
    ),
]

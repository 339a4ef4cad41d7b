"""Tuning must select the same settings in both runtimes, or a project's tuned settings can't be verified."""

from knncore.utils.shuffling import create_permutation
from tests.helpers.replay_steps import expect_result

COLUMNS = [create_permutation(240, seed) for seed in range(8)]
ROWS = [
    ",".join([*map(str, row[:7]), "pqr"[row[7] % 3], "AB"[int((row[0] > 120) != (row[1] > 120))]])
    for row in zip(*COLUMNS, strict=True)
]
FILE = {"file": {"id": "train", "name": "train.csv"}}
SECOND = {"file": {"id": "new", "name": "new.csv"}}

STEPS = [
    expect_result("files.store_file", {"id": "train"}, "\n".join(ROWS[:200]).encode()),
    expect_result("files.store_file", {"id": "new"}, "\n".join(ROWS[200:]).encode()),
    expect_result(
        "tune.run_tuning", {"config": {"source": {"sample": "dating"}, "settings": {"split": "cv:5"}}}
    ),
    expect_result(
        "tune.run_tuning", {"config": {"source": {"sample": "penguins"}, "settings": {"goal": "balanced"}}}
    ),
    expect_result("tune.run_tuning", {"config": {"source": {"sample": "movies"}, "settings": {}}}),
    expect_result("tune.run_tuning", {"config": {"source": FILE, "settings": {"split": "cv:3"}}}),
    expect_result(
        "tune.run_tuning", {"config": {"source": FILE, "settings": {"split": "test"}, "second": SECOND}}
    ),
    expect_result(
        "headline.get_evaluation", {"config": {"source": FILE, "settings": {"k": 1, "origin": "tuned"}}}
    ),
]

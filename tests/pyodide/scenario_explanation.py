"""Explanations, curves and comparisons, under every metric and with a second file."""

from tests.helpers.replay_steps import expect_error, expect_result

TRAIN = "x,colour,label\n0,red,A\n1,red,A\n2,,A\n,blue,B\n9,blue,B\n8,绿,B\n7,blue,\n".encode()
NEW = b"colour,x,label\nred,0.5,A\namber,99,C\n"
FILE = {"file": {"id": "train", "name": "train.csv"}}
SECOND = {"file": {"id": "new", "name": "new.csv"}}
SETUPS = [
    {"source": {"sample": "movies"}, "settings": {"metric": metric, "p": 3, "weights": "distance"}}
    for metric in ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine")
]
SETUPS += [
    {"source": {"sample": "penguins"}, "settings": {}},
    {"source": FILE, "settings": {"k": 2, "split": "loo"}},
    {"source": FILE, "settings": {"split": "test"}, "second": SECOND},
]

STEPS = [
    expect_result("files.store_file", {"id": "train"}, TRAIN),
    expect_result("files.store_file", {"id": "new"}, NEW),
]
for config in SETUPS:
    STEPS += [
        expect_result("explain.get_explanation", {"config": config, "case": {}, "opened": 1}),
        expect_result(
            "explain.get_explanation", {"config": config, "case": {}, "focus": {"kind": "tested", "row": 2}}
        ),
        expect_result("test.get_validation_curve", {"config": config, "long": True}),
        expect_result("test.compare_scaling", {"config": config}),
        expect_result("test.list_tested_rows", {"config": config, "truth": 0, "predicted": None, "page": 2}),
    ]

SAMPLE_SETUP, FILE_SETUP, TEST_FILE_SETUP = SETUPS[-3:]
PREDICTED_ROW = {"case": {}, "focus": {"kind": "predicted", "row": 2}}
STEPS += [
    expect_error(
        "answer.nothing_to_predict", "explain.get_explanation", {"config": SAMPLE_SETUP, **PREDICTED_ROW}
    ),
    expect_error("explain.not_predicted", "explain.get_explanation", {"config": FILE_SETUP, **PREDICTED_ROW}),
    expect_result(
        "explain.get_explanation",
        {"config": FILE_SETUP, "case": {}, "focus": {"kind": "predicted", "row": 7}},
    ),
    expect_result("explain.get_explanation", {"config": TEST_FILE_SETUP, **PREDICTED_ROW}),
]

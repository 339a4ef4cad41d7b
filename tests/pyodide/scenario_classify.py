"""Every sample under every metric, and a file with a second file."""

from knncore.datasets.samples import SAMPLES
from tests.helpers.replay_steps import Step, expect_result

TRAIN = "x,colour,label\n0,red,A\n1,red,A\n2,,A\n,blue,B\n9,blue,B\n8,绿,B\n7,blue,\n".encode()
NEW = b"COLOUR,x,label\nred,0.5,A\namber,99,C\n"
FILE = {"file": {"id": "train", "name": "train.csv"}}
SECOND = {"file": {"id": "new", "name": "new.csv"}}
REGRESSION_SOURCE = {"sample": "rents"}
SETTINGS = [
    {},
    {
        "metric": "manhattan",
        "scale": "zscore",
        "weights": "distance",
        "split": "holdout:0.3",
        "seed": 2**32 - 1,
    },
    {"metric": "chebyshev", "k": 1, "split": "loo"},
    {"metric": "minkowski", "p": 3, "split": "last:0.2"},
    {"metric": "cosine", "split": "cv:3", "seed": 7},
]

STEPS = [
    expect_result("files.store_file", {"id": "train"}, TRAIN),
    expect_result("files.store_file", {"id": "new"}, NEW),
]
for source in [*({"sample": name} for name in SAMPLES), FILE]:
    STEPS.append(expect_result("data.describe_dataset", {"source": source}))
    evaluation = "get_regression_evaluation" if source == REGRESSION_SOURCE else "get_evaluation"
    for settings in SETTINGS:
        config = {"source": source, "settings": settings}
        model_error = split_error = None
        if settings.get("metric") == "cosine" and source in ({"sample": "penguins"}, FILE):
            model_error = "model.cosine_categories"
        if settings.get("split") == "last:0.2" and source == {"sample": "points"}:
            split_error = "model.split_tests_nothing"
        STEPS += [
            expect_result("headline.get_settings", {"config": config}),
            Step("headline.get_prediction", {"config": config, "case": {}}, None, error_code=model_error),
            Step(f"headline.{evaluation}", {"config": config}, None, error_code=model_error or split_error),
        ]
STEPS += [
    expect_result("predict.summarize_predictions", {"config": {"source": FILE, "settings": {}}}),
    expect_result(
        "predict.summarize_predictions", {"config": {"source": FILE, "settings": {}, "second": SECOND}}
    ),
    expect_result(
        "headline.get_evaluation",
        {"config": {"source": FILE, "settings": {"split": "test"}, "second": SECOND}},
    ),
    expect_result("files.remove_file", {"id": "new"}),
]

"""A file's cells, and a second file's predictions listed and exported."""

from tests.helpers.replay_steps import expect_result

TRAIN = "x,colour,label\n0,red,A\n1,red,A\n2,,A\n,blue,B\n9,blue,B\n8,绿,B\n7,blue,\n".encode()
NEW = b"id,COLOUR,x,label\n007,red,0.5,A\n=1,amber,99,C\n009,,,\n"
SOURCE = {"file": {"id": "train", "name": "train.csv"}}
SECOND = {"file": {"id": "new", "name": "new.csv"}, "reading": {}}
LISTING = {"descending": True, "minimum": 0}

STEPS = [
    expect_result("files.store_file", {"id": "train"}, TRAIN),
    expect_result("files.store_file", {"id": "new"}, NEW),
    expect_result("files.describe_file", SECOND),
    expect_result("data.get_cells", {"source": SOURCE, "row": 2, "count": 100, "columns": [2, 3]}),
]
for config in [{"source": SOURCE, "settings": {}}, {"source": SOURCE, "settings": {}, "second": SECOND}]:
    STEPS.append(expect_result("predict.summarize_predictions", {"config": config}))
    for sort in ["row", "prediction", "share", "flags"]:
        STEPS.append(
            expect_result(
                "predict.list_predictions",
                {"config": config, "listing": {**LISTING, "sort": sort}, "start": 1, "count": 5},
            )
        )
    for file_type, listing in [("csv", None), ("xlsx", None), ("xlsx", {**LISTING, "sort": "share"})]:
        STEPS.append(
            expect_result(
                "predict.export_predictions", {"config": config, "file_type": file_type, "listing": listing}
            )
        )

RANKED = {"source": {"sample": "penguins"}, "settings": {"positive": "Chinstrap", "threshold": 0.3, "k": 15}}
REQUIREMENT = {"false_positive_cost": 1, "false_negative_cost": 9, "recall_percent": 90, "capacity": 50}
REGRESSION = {
    "source": {**SOURCE, "columns": {"1": {"role": "label", "task": "regression"}}},
    "settings": {"k": 2},
    "second": SECOND,
}
STEPS += [
    expect_result("threshold.get_ranking_curves", {"config": RANKED}),
    *(
        expect_result(
            "threshold.find_threshold", {"config": RANKED, "requirement": {**REQUIREMENT, "kind": kind}}
        )
        for kind in ["costs", "recall", "capacity"]
    ),
    expect_result("test.export_tested_rows", {"config": RANKED, "file_type": "csv"}),
    expect_result("test.export_tested_rows", {"config": REGRESSION, "file_type": "xlsx"}),
    expect_result("headline.get_regression_evaluation", {"config": REGRESSION}),
    expect_result("residuals.get_predicted_against_actual", {"config": REGRESSION}),
    expect_result("residuals.list_largest_errors", {"config": REGRESSION, "page": 1}),
    expect_result("predict.summarize_predictions", {"config": REGRESSION}),
    expect_result(
        "predict.list_predictions",
        {"config": REGRESSION, "listing": {**LISTING, "sort": "error"}, "start": 0, "count": 5},
    ),
]

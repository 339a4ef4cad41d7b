"""Explanations and validation curves are consistent with the classifier's predictions."""

import json
import math
import statistics

import numpy as np
import pytest

from knncore.app.handlers.explain import get_explanation
from knncore.app.handlers.headline import get_evaluation
from knncore.app.handlers.test import compare_scaling, get_validation_curve, list_tested_rows
from knncore.app.handlers.tune import run_tuning
from knncore.app.session import Session
from knncore.errors import InputError
from knncore.experiment.evaluation import evaluate_experiment
from tests.helpers.sessions import (
    create_sample_config,
    format_csv,
    open_csv,
    open_numeric_csv,
)


def test_movie_distances_match_the_textbook():
    reply = get_explanation(Session(), create_sample_config("movies"), {}, opened=1)
    listed = reply["in_file_order"]
    assert [round(row["distance"], 2) for row in listed] == [20.52, 18.87, 19.24, 115.28, 117.41, 118.93]
    assert [(row["row"], row["vote"]) for row in reply["nearest_first"][:4]] == [
        (2, 1),
        (3, 1),
        (1, 1),
        (4, 0),
    ]
    assert [(term["difference"], term["raised"]) for term in reply["breakdown"]["terms"]] == [
        (15, 225),
        (14, 196),
    ]
    assert reply["breakdown"]["total"] == 421


@pytest.mark.parametrize("scale", ["minmax", "zscore", "none"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_distance_breakdown_adds_up_to_the_distance(metric, scale):
    name, query = ("iris", {"2": ""}) if metric == "cosine" else ("penguins", {"2": "Atlantis", "4": ""})
    config = create_sample_config(name, metric=metric, p=3, scale=scale, feature_weights={"2": 0.5, "3": 2})
    # The fourth penguin has no measurements.
    reply = get_explanation(Session(), config, query, opened=4)
    breakdown, p = reply["breakdown"], {"manhattan": 1, "minkowski": 3, "chebyshev": 1}.get(metric, 2)
    for column, term in zip(reply["columns"], breakdown["terms"], strict=True):
        cells = column["cell"], term["cell"]
        if cells[0]["number"] is None:
            differs = (cells[0]["category"], cells[0]["missing"]) != (
                cells[1]["category"],
                cells[1]["missing"],
            )
            assert term["difference"] == differs * column["weight"]
        else:
            for cell in cells:
                expected = (cell["number"] - column["offset"]) / column["spread"] * column["weight"]
                assert cell["scaled"] == pytest.approx(expected)
            assert term["difference"] == pytest.approx(abs(cells[0]["coordinate"] - cells[1]["coordinate"]))
        assert term["raised"] == pytest.approx(term["difference"] ** p)
        if metric == "cosine":
            assert cells[0]["coordinate"] == pytest.approx(cells[0]["scaled"] / reply["norm"])
    distance_by_metric = {
        "cosine": breakdown["total"] / 2,
        "chebyshev": max(term["difference"] for term in breakdown["terms"]),
    }
    assert breakdown["distance"] == pytest.approx(
        distance_by_metric.get(metric, breakdown["total"] ** (1 / p))
    )
    assert breakdown["distance"] == reply["in_file_order"][3]["distance"]
    assert sum(term["share"] for term in breakdown["terms"]) == pytest.approx(1)
    assert sum(column["share"] for column in reply["columns"]) == pytest.approx(1)


def test_dominant_feature_is_reported_only_without_scaling():
    unscaled = get_explanation(Session(), create_sample_config("dating", scale="none"), {})
    assert unscaled["columns"][0]["share"] > 0.99
    assert unscaled["dominant_feature"]["values"] == {"column": "miles"}
    scaled = get_explanation(Session(), create_sample_config("dating"), {})
    assert scaled["dominant_feature"] is None
    assert all(0.1 < column["share"] < 0.6 for column in scaled["columns"])


def test_rows_tied_at_the_kth_distance_share_votes():
    session, config = open_numeric_csv("x,y\n1,A\n2,B\n3,A\n-3,B\n3,B\n-3,B\n9,A\n", k=3, scale="none")
    reply = get_explanation(session, config, {"1": "0"})
    assert reply["boundary_tie"] == {"rows": 4, "votes": 1, "each": 0.25}
    assert [row["vote"] for row in reply["nearest_first"]] == [1, 1, 0.25, 0.25, 0.25, 0.25, 0]
    groups = [
        [(group["rows"], group["membership"]) for group in count["groups"]] for count in reply["counts"]
    ]
    assert groups == [[(1, 1), (3, 0.25)], [(1, 1), (1, 0.25)]]
    assert [count["leads"] for count in reply["counts"]] == [True, False]


@pytest.mark.parametrize(
    ("rows", "rule", "winner", "nearest_leaders"),
    [
        ("2,A\n1,B\n3,C\n", 1, 1, [1]),
        ("1,A\n-1,B\n3,C\n9,B\n", 2, 1, [1, 0]),
        ("1,A\n-1,B\n3,C\n", 3, 0, [0, 1]),
    ],
)
def test_tie_break_rule_is_reported_with_its_evidence(rows, rule, winner, nearest_leaders):
    reply = get_explanation(*open_numeric_csv(f"x,y\n{rows}", k=3, scale="none"), {"1": "0"})
    assert (reply["prediction"]["tie_rule"], reply["prediction"]["label"]) == (rule, winner)
    assert [count["leads"] for count in reply["counts"]] == [True] * 3
    assert [count["label"] for count in reply["counts"] if count["nearest_leader"]] == nearest_leaders


def test_distance_weights_with_and_without_an_exact_match():
    session, config = open_numeric_csv("x,y\n1,A\n4,B\n5,B\n", k=3, scale="none", weights="distance")
    reply = get_explanation(session, config, {"1": "0"})
    assert [row["vote"] for row in reply["nearest_first"]] == [1, 0.25, 0.2]
    assert (reply["total_votes"], reply["exact_match"]) == (pytest.approx(1.45), False)
    reply = get_explanation(session, config, {"1": "4"})
    assert ([row["vote"] for row in reply["nearest_first"]], reply["exact_match"]) == ([1, 0, 0], True)


def test_vote_list_is_truncated_with_a_count_of_the_rest():
    reply = get_explanation(Session(), create_sample_config("dating", k=200, weights="distance"), {})
    assert len(reply["counts"][0]["groups"]) == 12
    listed = sum(group["rows"] for count in reply["counts"] for group in count["groups"])
    assert listed + sum(count["omitted"] for count in reply["counts"]) == 200


@pytest.mark.parametrize("split", ["cv:3", "loo", "first:0.3", "holdout:0.3"])
def test_explanation_of_a_test_row_matches_its_evaluation(split):
    session, config = Session(), create_sample_config("iris", split=split, k=4, weights="distance")
    evaluation = evaluate_experiment(session.get_experiment(config))
    for position, row in list(enumerate(evaluation.rows.tolist()))[::3]:
        reply = get_explanation(session, config, {}, {"kind": "tested", "row": row + 1})
        assert reply["prediction"]["label"] == evaluation.predictions.values[position]
        assert reply["prediction"]["class_votes"][0]["share"] == pytest.approx(
            evaluation.predictions.share[position]
        )
        assert reply["paging"]["total"] == {"cv:3": 100, "loo": 149}.get(split, 105)
        assert row + 1 not in [neighbour["row"] for neighbour in reply["prediction"]["neighbors"]]


def test_held_out_row_is_scaled_and_flagged_by_its_own_fold():
    session, config = open_numeric_csv("x,y\n0,A\n5,\n1,A\n8,B\n20,B\n", k=1, split="loo", scale="minmax")
    reply = get_explanation(session, config, {}, {"kind": "tested", "row": 5})
    assert (reply["columns"][0]["maximum"], reply["columns"][0]["cell"]["scaled"]) == (8, 2.5)
    assert [row["row"] for row in reply["nearest_first"]] == [4, 3, 1]
    assert reply["prediction"]["flags"] == ["outside"]
    assert get_explanation(session, config, {}, {"kind": "predicted", "row": 2})["nearest_first"][0][
        "distance"
    ] == pytest.approx(0.15)


def test_rows_of_the_second_file_are_explained():
    session, config = open_numeric_csv(
        "x,y\n0,A\n1,A\n8,B\n", "x,y\n3,\n7,C\n", k=1, split="test", scale="none"
    )
    reply = get_explanation(session, config, {}, {"kind": "tested", "row": 2})
    assert reply["subject"] == {"kind": "tested", "row": 2, "name": "", "file": "b.csv", "truth": "C"}
    assert [row["distance"] for row in reply["in_file_order"]] == [7, 6, 1]
    reply = get_explanation(session, config, {}, {"kind": "predicted", "row": 1})
    assert [row["distance"] for row in reply["in_file_order"]] == [3, 2, 5]
    assert [point["errors"] for point in get_validation_curve(session, config)["points"]] == [1, 1, 1]
    for focus, code in [(("tested", 1), "explain.not_tested"), (("predicted", 3), "explain.not_predicted")]:
        with pytest.raises(InputError) as error:
            get_explanation(session, config, {}, dict(zip(("kind", "row"), focus, strict=True)))
        assert error.value.message["code"] == code


def test_overflowing_terms_do_not_affect_the_distance():
    session, config = open_numeric_csv("x,y\n1e200,A\n-1e200,B\n", k=1, scale="none")
    reply = get_explanation(session, config, {"1": "0"}, opened=1)
    json.dumps(reply, allow_nan=False)
    assert (reply["breakdown"]["total"], reply["breakdown"]["distance"]) == (None, 1e200)


def test_validation_curve_suggests_the_median_k_within_one_standard_error():
    reply = get_validation_curve(Session(), create_sample_config("dating"))
    assert (reply["best"]["k"], reply["best"]["errors"], reply["tested"]) == (1, 3, 100)
    # One standard error of 3 in 100 is 1.7 rows.
    near_best_ks = [point["k"] for point in reply["points"] if point["errors"] <= 4]
    assert reply["n_comparable"] == len(near_best_ks)
    assert reply["suggested"]["k"] == statistics.median_high(near_best_ks) > 1
    movies = get_validation_curve(Session(), create_sample_config("movies"))
    assert (movies["n_comparable"], movies["suggested"]["k"]) == (4, 3)


def test_validation_curve_matches_evaluation_at_each_k():
    session = Session()
    reply = get_validation_curve(session, create_sample_config("dating", k=5000), long=True)
    by_k = {point["k"]: point for point in reply["points"]}
    assert [*by_k][:30] == [*range(1, 31)]
    assert max(by_k) == 900
    for k in (1, 2, 17, 300):
        assert by_k[k]["errors"] == get_evaluation(session, create_sample_config("dating", k=k))["errors"]
    assert by_k[1]["training_errors"] == 0
    assert by_k[900]["error_rate"] > 0.5
    assert [
        point["k"]
        for point in get_validation_curve(session, create_sample_config("movies", k=6), long=True)["points"]
    ] == [
        1,
        2,
        3,
        4,
        5,
    ]


@pytest.mark.parametrize(
    ("selected_scale", "expected_scale"), [("none", "minmax"), ("zscore", "zscore"), ("minmax", "minmax")]
)
def test_scaling_comparison_keeps_the_other_settings(selected_scale, expected_scale):
    session = Session()
    reply = compare_scaling(session, create_sample_config("dating", scale=selected_scale, k=7))
    for side, scale in [("scaled", expected_scale), ("unscaled", "none")]:
        assert reply[side]["scale"] == scale
        assert (
            reply[side]["errors"]
            == get_evaluation(session, create_sample_config("dating", scale=scale, k=7))["errors"]
        )
    assert reply["ranges"]["values"]["widest"] == "miles"


def test_rows_of_each_confusion_matrix_cell_are_paginated():
    session, config = Session(), create_sample_config("dating", scale="none")
    result = get_evaluation(session, config)
    for (truth, predicted), count in np.ndenumerate(result["confusion"].reshape(3, 3)):
        assert list_tested_rows(session, config, truth, predicted, 1)["paging"]["total"] == count
    pages = math.ceil(result["errors"] / 10)
    listed = [
        row
        for page in range(pages)
        for row in list_tested_rows(session, config, None, None, page + 1)["rows"]
    ]
    assert [row["row"] for row in listed] == result["mistakes"].tolist()
    assert list_tested_rows(session, config, None, None, 99)["paging"]["page"] == pages
    assert list_tested_rows(session, config, 3, 0, 1)["paging"]["total"] == result["errors"]


def test_explanation_reflects_row_edits():
    config = create_sample_config("movies", k=1)
    added = {"action": "add", "values": {"2": "15", "3": "86"}, "label": "Action"}
    config["source"]["edits"] = [added, {"action": "remove", "row": 1}]
    reply = get_explanation(Session(), config, {})
    assert [row["row"] for row in reply["in_file_order"]] == [2, 3, 4, 5, 6, 7]
    assert (reply["opened"]["row"], [term["difference"] for term in reply["breakdown"]["terms"]]) == (
        7,
        [3, 4],
    )
    assert (
        get_explanation(Session(), config, {}, {"kind": "tested", "row": 7})["subject"]["truth"] == "Action"
    )


def test_row_23_of_the_textbook_file_is_a_three_way_tie(real_data):
    session, config = open_numeric_csv((real_data / "datingTestSet.txt").read_text())
    assert [row["row"] for row in list_tested_rows(session, config, None, None, 1)["rows"] if row["tie"]][
        :1
    ] == [23]
    reply = get_explanation(session, config, {}, {"kind": "tested", "row": 23})
    assert [count["leads"] for count in reply["counts"]] == [True] * 3
    assert reply["prediction"]["notes"][0]["code"] == "answer.tie_nearest"


def test_nested_test_row_is_explained_with_the_parameters_of_its_fold():
    session, config = Session(), create_sample_config("iris", split="cv:3")
    config["settings"] = run_tuning(session, config)["settings"]
    evaluation, differing_count = evaluate_experiment(session.get_experiment(config)), 0
    for position in range(0, 150, 10):
        reply = get_explanation(session, config, {}, {"kind": "tested", "row": position + 1})
        assert reply["prediction"]["class_votes"][0]["share"] == pytest.approx(
            evaluation.predictions.share[position]
        )
        params = evaluation.get_fold(position)[1]
        assert (reply["prediction"]["k"], reply["metric"]) == (params.k, params.metric)
        has_note = "explain.own_settings" in [note["code"] for note in reply["prediction"]["notes"]]
        assert has_note == (params != session.get_experiment(config).params)
        differing_count += has_note
    assert differing_count


@pytest.mark.parametrize("split", ["cv:4", "holdout:0.3", "loo", "blocks:4"])
def test_tested_row_is_explained_without_its_group_or_block(split):
    generator = np.random.default_rng(0)
    groups = np.arange(48) // 4
    x = (generator.normal(size=12)[groups] + generator.normal(size=48) / 100).round(4)
    content = format_csv("x,patient,class", zip(x, groups, np.array(["p", "q"])[groups % 2], strict=True))
    role = "ignore" if split == "blocks:4" else "group"
    session, config = open_csv(content, columns={"2": {"role": role}}, split=split, k=3)
    result = evaluate_experiment(session.get_experiment(config))
    for position, row in list(enumerate(result.rows.tolist()))[::3]:
        focus = {"kind": "tested", "row": row + 1}
        reply = get_explanation(session, config, {}, focus)
        pages = [get_explanation(session, config, {}, focus, page) for page in range(1, 7)]
        listed = {entry["row"] - 1 for page in pages for entry in page["in_file_order"]}
        assert listed == set(result.get_fold(position)[0].train.tolist())
        assert not listed & set(np.flatnonzero(groups == groups[row]) if role == "group" else [row])
        assert reply["prediction"]["label"] == result.predictions.values[position]
        assert reply["prediction"]["class_votes"][0]["share"] == result.predictions.share[position]


def test_robust_scaling_shows_the_rank_that_is_standardized():
    content = format_csv("x,class", [(value + 0.5, "pq"[value % 2]) for value in [*range(39), 10**6]])
    reply = get_explanation(*open_numeric_csv(content, scale="robust"), {"1": "3"}, opened=40)
    column, term = reply["columns"][0], reply["breakdown"]["terms"][0]
    assert (column["cell"]["number"], column["cell"]["rank"], term["cell"]["rank"]) == (3, 3.5, 40)
    assert (column["offset"], column["spread"]) == pytest.approx((20.5, np.arange(40).std()))
    assert column["cell"]["scaled"] == pytest.approx((3.5 - 20.5) / column["spread"])
    assert term["difference"] == pytest.approx(36.5 / column["spread"])


def test_ordinal_value_has_a_name_and_a_position():
    session, config = open_csv("size,class\nlow,p\nmedium,p\nhigh,q\nhigh,q\n", k=1)
    cell = get_explanation(session, config, {"1": "high"})["columns"][0]["cell"]
    assert (cell["category"], cell["number"], cell["scaled"]) == ("high", 2, 1)


@pytest.mark.parametrize(
    ("positive", "threshold", "score", "leaders"),
    [("B", 0.25, 0.25, [1]), ("A", 0.6, 0.5, [1, 2]), ("D", 0, 0, [3]), ("D", 0.1, 0, [0])],
)
def test_threshold_is_compared_with_the_positive_share(positive, threshold, score, leaders):
    settings = {"k": 4, "scale": "none", "positive": positive, "threshold": threshold}
    reply = get_explanation(*open_numeric_csv("x,y\n1,A\n2,A\n3,B\n4,C\n9,D\n", **settings), {"1": "0"})
    expected = {"label": "ABCD".index(positive), "score": score, "threshold": threshold}
    assert reply["threshold"] == {**expected, "is_reached": score >= threshold}
    assert [count["label"] for count in reply["counts"] if count["leads"]] == leaders
    assert reply["prediction"]["label"] == leaders[0]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_terms_of_the_average_add_up_to_the_prediction(weights):
    content = format_csv("x,price", [(row % 3 + 1, row + 0.5) for row in range(330)])
    reply = get_explanation(*open_numeric_csv(content, k=120, weights=weights, scale="none"), {"1": "0"})
    average = reply["average"]
    assert (len(average["terms"]), average["omitted"], reply["counts"]) == (100, 120, [])
    listed_sum = sum(term["target"] * term["vote"] for term in average["terms"])
    assert listed_sum + average["omitted_sum"] == pytest.approx(average["weighted_sum"])
    assert average["weighted_sum"] / reply["total_votes"] == pytest.approx(reply["prediction"]["value"])

"""The error rate that is reported for tuned settings, before and after they are applied."""

import numpy as np
import pytest

from knncore import progress
from knncore.app.handlers.headline import get_evaluation, get_settings
from knncore.app.handlers.tune import run_tuning
from knncore.app.session import Session
from knncore.errors import InputError
from knncore.experiment.evaluation import evaluate_experiment
from knncore.tuning import nested_cv
from tests.helpers.cli import run_cli, run_cli_error, run_cli_json
from tests.helpers.models import fit_classifier
from tests.helpers.sessions import format_csv, get_note_codes, open_csv


def format_arrays(X, y):
    header = ",".join([*(f"x{index}" for index in range(X.shape[1])), "label"])
    return format_csv(header, ([*row, f"c{label}"] for row, label in zip(X, y, strict=True)))


def open_arrays(X, y, **settings):
    return open_csv(format_arrays(X, y), **settings)


def generate_noisy_data(rows=150, seed=0):
    """Return (X, y) with six features, of which only x1 is informative."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 6))
    return X, (X[:, 1] + rng.normal(size=rows) / 3 > 0).astype(int)


@pytest.fixture(scope="module")
def default_tuning():
    """(session, config, reply, progress fractions) of one tuning run on the default data and settings."""
    session, config = open_arrays(*generate_noisy_data())
    get_settings(session, config)
    fractions = []
    with progress.observe_progress(fractions.append):
        return session, config, run_tuning(session, config), fractions


@pytest.fixture(scope="module")
def dating():
    return Session().get_dataset({"sample": "dating"})


def test_shuffled_labels_do_no_better_than_chance():
    # Few rows and many columns maximize the selection bias of the search.
    rng = np.random.default_rng(0)
    tables = [(rng.normal(size=(60, 40)), rng.permutation(60) % 2) for _ in range(8)]
    rates = [run_tuning(*open_arrays(X, y))["tuned"]["error_rate"] for X, y in tables]
    assert np.mean(rates) > 0.46


def test_noise_features_get_low_weights_on_the_dating_sample(dating):
    noise = np.random.default_rng(0).random((len(dating.y), 20))
    clean = run_tuning(*open_arrays(dating.X, dating.y))
    reply = run_tuning(*open_arrays(np.hstack([dating.X, noise]), dating.y))
    weights = list(reply["settings"]["feature_weights"].values())
    assert min(weights[:2]) > 0.5
    assert max(weights[3:]) < 0.2
    assert (
        reply["tuned"]["error_rate"] < min(clean[side]["error_rate"] for side in ("tuned", "default")) + 0.03
    )
    assert reply["default"]["error_rate"] > 0.15
    assert reply["verdict"] == "better"


def test_held_out_labels_do_not_affect_their_predictions():
    X, y = generate_noisy_data()
    before = run_tuning(*open_arrays(X, y, split="first:0.2"))
    y[:30] = 1 - y[:30]
    assert (
        run_tuning(*open_arrays(X, y, split="first:0.2"))["tuned"]["errors"] == 30 - before["tuned"]["errors"]
    )


@pytest.mark.parametrize("split", ["cv:5", "loo", "holdout:0.3", "last:0.2"])
def test_applied_settings_keep_the_nested_estimate_in_a_new_session(split):
    X, y = generate_noisy_data()
    reply = run_tuning(*open_arrays(X, y, split=split, seed=3))
    session, config = open_arrays(X, y, **reply["settings"])
    result = get_evaluation(session, config)
    assert (result["estimate_type"], result["tested"]) == ("nested", reply["tested"])
    assert result["errors"] == reply["tuned"]["errors"]
    assert ("tuning.fewer_folds" in get_note_codes(result)) == (split == "loo")

    evaluation, dataset = (
        evaluate_experiment(session.get_experiment(config)),
        session.get_dataset(config["source"]),
    )
    for position, row in enumerate(evaluation.rows):
        fold, params = evaluation.get_fold(position)
        expected = fit_classifier(dataset.X[fold.train], dataset.y[fold.train], 2, params).predict(
            dataset.X[[row]]
        )
        assert row not in fold.train
        assert expected.share[0] == pytest.approx(evaluation.predictions.share[position])
        assert expected.values[0] == evaluation.predictions.values[position]


def test_default_estimate_uses_the_default_settings():
    session, config = open_arrays(*generate_noisy_data())
    assert (
        run_tuning(session, {**config, "settings": {"k": 1}})["default"]["errors"]
        == get_evaluation(session, config)["errors"]
    )


@pytest.mark.parametrize("origin", ["tuned", "edited", "curve"])
def test_settings_not_produced_by_tuning_report_the_ordinary_estimate_as_chosen(origin):
    session, config = open_arrays(*generate_noisy_data(), k=8)
    ordinary = get_evaluation(session, config)
    marked = get_evaluation(session, {**config, "settings": {"k": 8, "origin": origin}})
    assert (ordinary["estimate_type"], marked["estimate_type"]) == ("ordinary", "chosen")
    assert marked["mistakes"].tolist() == ordinary["mistakes"].tolist()
    assert (marked["warnings"][0]["message"]["code"], marked["is_fair"]) == (f"tuning.chosen_{origin}", False)


def test_editing_rows_invalidates_the_nested_estimate(default_tuning):
    X, _ = generate_noisy_data()
    session, config, reply, _ = default_tuning
    settings = reply["settings"]
    edits = [{"action": "relabel", "row": row + 1, "label": f"c{int(X[row, 4] > 0)}"} for row in range(150)]
    changed = get_evaluation(session, {"source": {**config["source"], "edits": edits}, "settings": settings})
    assert changed["estimate_type"] == "chosen"


def test_tuning_result_is_cached_across_setting_changes(monkeypatch):
    session, config = open_arrays(*generate_noisy_data())
    reply = run_tuning(session, config)
    monkeypatch.setattr(nested_cv, "search_params", lambda *_: pytest.fail("The search ran again"))
    for k in (1, 2, 3):
        get_evaluation(session, {**config, "settings": {"k": k}})
    assert get_evaluation(session, {**config, "settings": reply["settings"]})["estimate_type"] == "nested"
    assert run_tuning(session, config) == reply


def test_progress_is_monotonic_and_cancellation_has_no_side_effects(default_tuning):
    _, _, reply, fractions = default_tuning
    assert np.diff(fractions).min() > -1e-9
    assert np.diff([0, *fractions, 1]).max() < 0.1

    def cancel(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    session, config = open_arrays(*generate_noisy_data())
    get_settings(session, config)
    with pytest.raises(KeyboardInterrupt), progress.observe_progress(cancel):
        run_tuning(session, config)
    assert run_tuning(session, config) == reply


def test_file_over_the_budget_is_evaluated_on_a_sample(monkeypatch):
    monkeypatch.setattr(nested_cv, "TOTAL_BUDGET", 0)
    session, config = open_arrays(*generate_noisy_data(1200))
    reply = run_tuning(session, config)
    assert reply["notes"] == [{"code": "tuning.sampled", "values": {"tested": 200, "rows": 1200}}]
    assert get_evaluation(session, {**config, "settings": reply["settings"]})["tested"] == 200


def test_balanced_objective_improves_recall_of_a_rare_class():
    rng = np.random.default_rng(0)
    y = (np.arange(600) % 10 == 0).astype(int)
    X = rng.normal(size=(600, 3)) + 0.7 * y[:, None]
    unbalanced, balanced = (
        run_tuning(*open_arrays(X, y, goal=goal))["tuned"] for goal in ("error", "balanced")
    )
    assert balanced["balanced_error"] < unbalanced["balanced_error"] - 0.02
    assert unbalanced["error_rate"] < balanced["error_rate"]
    assert unbalanced["settings"]["rare_class"] == "c1"
    assert get_settings(*open_arrays(*generate_noisy_data()))["rare_class"] is None


@pytest.mark.parametrize(("minority_count", "code"), [(0, "model.one_class"), (1, "tuning.one_class_left")])
def test_single_class_cannot_be_tuned(minority_count, code):
    with pytest.raises(InputError) as error:
        run_tuning(*open_arrays(generate_noisy_data(30)[0], (np.arange(30) < minority_count).astype(int)))
    assert error.value.message["code"] == code


def test_ineffective_feature_weights_are_reported():
    X, y = generate_noisy_data(30)
    assert get_note_codes(get_settings(*open_arrays(X, y, feature_weights={"7": 2.0, "1": 0.0}))) == [
        "study.stray_weights"
    ]
    assert get_note_codes(get_settings(*open_arrays(X, y, feature_weights=dict.fromkeys("123456", 0.0)))) == [
        "study.no_weight"
    ]


@pytest.mark.parametrize("options", ["", "--test test.csv", "--split cv:3 --seed 4 --goal balanced"])
def test_saved_project_reproduces_the_tuning_estimate(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(format_arrays(*generate_noisy_data()))
    (tmp_path / "test.csv").write_text(format_arrays(*generate_noisy_data(40, seed=1)) + "\n,,,,,,c1")
    reply = run_cli_json(f"tune train.csv {options} -o project")
    reloaded = run_cli_json("evaluate project")
    assert reply["tested"] == (40 if "--test" in options else 150)
    assert reloaded["standing"] == "nested"
    for key in ("settings", "error_rate", "tested"):
        assert reloaded[key] == reply[key]
    assert "(chosen on these rows)" in run_cli("evaluate project -k 8")
    assert "x1      1.00    ####################" in run_cli(f"tune train.csv {options}")
    assert "one of the input files" in run_cli_error("tune train.csv -o train.csv")

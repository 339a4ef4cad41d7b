"""Jobs on the pool: identical results for any number of workers, and the decisions from counted work."""

import json

import numpy as np
import pytest

from knncore.app import pool, rpc
from knncore.app.interruption import RequestInterrupted
from knncore.evaluation import cross_validation
from knncore.experiment import vote_shares
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search_cost import estimate_search_cost
from knncore.parallel import Job, Part
from tests.helpers.sessions import format_csv

SECOND = 10**9
STATUS = {"cores": 4, "memory_bytes": 8e9, "started": 0, "busy": False}


def ignore_progress(*_):
    return False


def generate_csv(is_regression):
    """Rows with tied distances, an outlier, missing cells, groups of one to three, and missing targets."""
    rng, rows = np.random.default_rng(0), []
    for index in range(150):
        a, b, c = rng.integers(0, 6, 3) + 0.5
        target = round(a / 7 + rng.normal(), 4) if is_regression else "xyz"[int(a + rng.integers(3)) % 3]
        group = f"g{rng.integers(110)}"
        rows.append(
            [90.5 if index == 4 else a, "" if index == 8 else b, c, group, target if index % 5 != 1 else ""]
        )
    return format_csv("a,b,c,group,target", rows)


class PageStub:
    """Follows the page's scheduler, with `worker_count` pool workers."""

    def __init__(self, content, worker_count):
        self.handle_request, self.part_counts = rpc.create_request_handler(), []
        self.status = {**STATUS, "cores": worker_count + (worker_count > 4)} if worker_count else None
        request = {"operation": "files.store_file", "arguments": {"id": "a"}}
        self.handle_request(json.dumps(request), content.encode(), ignore_progress)

    def run_operation(self, operation, **arguments):
        request = json.dumps({"operation": operation, "arguments": arguments, "pool": self.status})
        outputs = b""
        for _ in range(5):
            reply, buffers = self.handle_request(request, outputs or None, ignore_progress)
            if not (job := json.loads(reply).get("job")):
                assert "result" in json.loads(reply), reply
                return reply, buffers
            self.part_counts.append(count := job["part_count"])
            for index in range(count):
                part_request = json.dumps({"part": {"index": index, "count": count}})
                outputs += rpc.create_request_handler()(part_request, buffers[0], ignore_progress)[1][0]
        pytest.fail(f"{operation} did not use the pool's outputs")


@pytest.fixture
def pool_every_job(monkeypatch):
    for name in ("_MIN_POOL_COST", "_MIN_COLD_START_COST", "_MIN_PART_COST"):
        monkeypatch.setattr(pool, name, 1)
    monkeypatch.setattr(pool, "_MIN_COST_PER_INPUT_BYTE", 0)


def create_config(is_regression, group_role="ignore", **settings):
    columns = {str(number): {"kind": "number", "role": "feature"} for number in (1, 2, 3)}
    columns["4"] = {"role": group_role}
    columns["5"] = {"role": "label", "task": "regression" if is_regression else "classification"}
    return {"source": {"file": {"id": "a", "name": "a.csv"}, "columns": columns}, "settings": settings}


def assert_independent_of_worker_count(operation, is_regression, config, content=None, **arguments):
    content = content or generate_csv(is_regression)
    expected = PageStub(content, 0).run_operation(operation, config=config, **arguments)
    for worker_count in (1, 2, 7):
        page = PageStub(content, worker_count)
        assert page.run_operation(operation, config=config, **arguments) == expected
        assert max(page.part_counts) == worker_count


@pytest.mark.usefixtures("pool_every_job")
@pytest.mark.parametrize("is_regression", [False, True])
class TestIdenticalReplies:
    @pytest.mark.parametrize("group_role", ["ignore", "group"])
    @pytest.mark.parametrize("split", ["cv:5", "loo", "blocks:3"])
    def test_evaluation_and_curve(self, is_regression, group_role, split):
        config = create_config(is_regression, group_role, split=split, scale="zscore", weights="distance")
        evaluation = "headline.get_regression_evaluation" if is_regression else "headline.get_evaluation"
        for operation in (evaluation, "test.get_validation_curve"):
            assert_independent_of_worker_count(operation, is_regression, config)

    def test_curve_of_folds_that_share_a_scan(self, is_regression):
        rng = np.random.default_rng(0)
        targets = rng.normal(size=500).round(4) if is_regression else rng.choice(["x", "y"], 500)
        rows = [[*bits, target] for bits, target in zip(rng.integers(0, 2, (500, 40)), targets, strict=True)]
        content = format_csv(",".join([*(f"x{index}" for index in range(40)), "target"]), rows)
        config = {"source": {"file": {"id": "a", "name": "a.csv"}}, "settings": {}}
        assert_independent_of_worker_count("test.get_validation_curve", is_regression, config, content)

    def test_uncached_neighbors(self, is_regression, monkeypatch):
        monkeypatch.setattr(cross_validation, "_MAX_CACHED_NEIGHBORS", 0)
        config = create_config(is_regression, split="cv:4")
        for operation in ("test.compare_scaling", "test.get_validation_curve"):
            assert_independent_of_worker_count(operation, is_regression, config)

    def test_tuning(self, is_regression):
        config = create_config(is_regression, split="cv:2")
        assert_independent_of_worker_count("tune.run_tuning", is_regression, config)

    @pytest.mark.parametrize("max_stored_shares", [20, 10**6])
    def test_batch_export(self, is_regression, max_stored_shares, monkeypatch):
        monkeypatch.setattr(vote_shares, "_MAX_STORED_SHARES", max_stored_shares)
        config = create_config(is_regression)
        assert_independent_of_worker_count(
            "predict.export_predictions", is_regression, config, file_type="csv", listing=None
        )


@pytest.mark.usefixtures("pool_every_job")
def test_pool_results_are_cached_for_a_smaller_k():
    page = PageStub(generate_csv(False), 2)
    for k in (5, 3):
        page.run_operation("headline.get_evaluation", config=create_config(False, k=k, grouping="none"))
    assert page.part_counts == [2]


@pytest.mark.parametrize("count", [1, 2, 3, 20])
def test_parts_cover_each_row_once_in_order(count):
    row_sets = [np.arange(5), np.arange(5, 5), np.arange(5, 12)]
    parts = [Part(index, count).select_rows(row_sets) for index in range(count)]
    pairs = [(index, row) for part in parts for index, rows in part for row in rows]
    assert pairs == [(0 if row < 5 else 2, row) for row in range(12)]
    sizes = [sum(len(rows) for _, rows in part) for part in parts]
    assert max(sizes) - min(sizes) <= 1


def get_decision(seconds, input_bytes=0, output_bytes=0, requires_confirmation=True, **status):
    """The number of parts (0 for the interactive worker), or the reply that defers the job."""
    executor = pool.PoolExecutor({**STATUS, **status}, b"", requires_confirmation)
    try:
        assert executor.run_job(Job(repr, "key", seconds * SECOND, input_bytes, output_bytes)) is None
    except RequestInterrupted as interruption:
        reply = interruption.reply
        return reply["job"]["part_count"] if "job" in reply else reply
    return 0


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"seconds": 0.09, "started": 4, "busy": True}, 0),
        ({"seconds": 0.4, "started": 4, "input_bytes": 2 * 10**7}, 0),
        ({"seconds": 1}, 0),
        ({"seconds": 1, "started": 2}, 2),
        ({"seconds": 30}, 4),
        ({"seconds": 30, "cores": 1}, 1),
        ({"seconds": 30, "cores": 6}, 5),
        ({"seconds": 30, "cores": 64}, 8),
        ({"seconds": 30, "input_bytes": 3 * 10**8}, 2),
        ({"seconds": 30, "busy": True}, {"blocked": True}),
        ({"seconds": 5, "output_bytes": 10**9}, 0),
        ({"seconds": 30, "memory_bytes": 1e8}, {"estimate": 30}),
        ({"seconds": 200, "busy": True}, {"estimate": 50}),
        ({"seconds": 200, "requires_confirmation": False}, 4),
    ],
)
def test_decision_from_counted_work(arguments, expected):
    assert get_decision(**arguments) == expected


@pytest.mark.parametrize(("seconds", "expected"), [(0.2, 0), (1, 4)])
def test_medium_job_starts_workers_for_later_jobs(seconds, expected):
    executor = pool.PoolExecutor(STATUS, b"", requires_confirmation=True)
    assert executor.run_job(Job(repr, "key", seconds * SECOND, 0)) is None
    assert executor.prestart_count == expected


def test_only_large_searches_require_confirmation():
    def decide_five_folds(n_samples, n_features):
        cost = estimate_search_cost(n_samples * 4 // 5, n_features, n_samples, ModelParams())
        return get_decision(cost / SECOND)

    assert decide_five_folds(1000, 3) == 0
    assert decide_five_folds(1_000_000, 3) == decide_five_folds(20_000, 64) == 4
    assert "estimate" in decide_five_folds(42_000, 785)

"""The state that the worker keeps between requests: the page's files, and every cache."""

from dataclasses import dataclass, field

from knncore.datasets import Dataset
from knncore.datasets.edits import apply_edits
from knncore.experiment.cache import DatasetCache
from knncore.experiment.config import ExperimentConfig, InputFile, Source
from knncore.experiment.experiment import Experiment
from knncore.experiment.sources import load_dataset
from knncore.utils.lru_cache import LRUCache


@dataclass(frozen=True)
class StoredFile(InputFile):
    """A file that the page refers to as `{"id", "name"}`."""

    id: str = field(kw_only=True)


class Session:
    def __init__(self) -> None:
        self.file_contents: dict[str, bytes] = {}
        self._tables = LRUCache(2)
        self._unedited = LRUCache(1)
        self._datasets = LRUCache(1)
        self._experiments = LRUCache(2)

    def create_file(self, id: str, name: str, content: bytes) -> StoredFile:
        """A file that shares the session's table cache. It is not added to `file_contents`."""
        return StoredFile(name, content, self._tables, id=id)

    def get_file(self, id: str, name: str) -> StoredFile:
        return self.create_file(id, name, self.file_contents[id])

    def remove_file(self, id: str) -> None:
        """Release the file's bytes, and every cached value that was computed from them."""

        def is_removed(file: object) -> bool:
            return isinstance(file, StoredFile) and file.id == id

        self.file_contents.pop(id, None)
        for cache in (self._tables, self._unedited, self._experiments):
            cache.evict(is_removed)
        if self._datasets.evict(is_removed):
            self._experiments.clear()

    def get_dataset(self, source: Source) -> Dataset:
        return self._get_dataset_and_cache(source)[0]

    def get_experiment(self, config: ExperimentConfig) -> Experiment:
        dataset, cache = self._get_dataset_and_cache(config["source"])
        settings, second = config["settings"], config.get("second")
        return self._experiments.get_or_compute(
            [settings, second], lambda: Experiment(dataset, settings, second, cache)
        )

    def _get_dataset_and_cache(self, source: Source) -> tuple[Dataset, DatasetCache]:
        def load() -> tuple[Dataset, DatasetCache]:
            self._experiments.clear()  # They belong to the dataset that is being replaced.
            unedited: Source = {**source, "edits": []}
            dataset = self._unedited.get_or_compute(unedited, lambda: load_dataset(unedited))
            edited = apply_edits(dataset, source.get("edits", []))
            return edited, DatasetCache(edited)

        return self._datasets.get_or_compute(source, load)

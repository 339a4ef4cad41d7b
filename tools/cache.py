"""A cache of slow build steps, keyed by the hash of their inputs. Concurrent builds can share it."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from tools.paths import CACHE


def compute_digest(inputs: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()[:16]


def get_or_build(name: str, inputs: Iterable[bytes], build: Callable[[Path], object]) -> Path:
    """Return the cache directory for `inputs`. On a miss, `build(directory)` populates it."""
    directory = CACHE / f"{name}-{compute_digest(inputs)}"
    if not directory.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as temporary_directory:
            temporary_path = Path(temporary_directory, name)
            temporary_path.mkdir()
            build(temporary_path)
            try:
                temporary_path.rename(directory)
            except OSError:
                if not directory.exists():  # If it exists, a concurrent build created it first.
                    raise
    return directory

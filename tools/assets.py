"""Static files with content-hashed names, so that an HTTP cache can't mix two builds."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tools.cache import compute_digest, get_or_build
from tools.environment import PYTHON, run_command

ASSET_DIRECTORY = "assets"
HASHED_NAME = re.compile(r"[\w.]+-[0-9a-f]{16}\.\w+")


@dataclass(frozen=True)
class Asset:
    stem: str
    suffix: str
    content: bytes

    @cached_property
    def path(self) -> str:
        return f"{ASSET_DIRECTORY}/{self.stem}-{compute_digest([self.content])}{self.suffix}"

    @property
    def reference(self) -> dict[str, str | int]:
        """A RuntimeFile of web/src/worker/files.ts."""
        return {"path": self.path, "size": len(self.content)}


def compress_asset(stem: str, content: bytes) -> Asset:
    """Gzip `content`, as many hosts don't. The suffix isn't .gz, which some hosts would decompress."""

    def compress(directory: Path) -> None:
        (directory / "data").write_bytes(content)
        run_command(PYTHON, "-m", "tools.compress", directory / "data")

    return Asset(stem, ".bin", (get_or_build("deflated", [content], compress) / "data").read_bytes())

"""Pack the worker, the interpreter and the trimmed libraries as web/src/worker/ expects them."""

import json
from dataclasses import dataclass
from pathlib import Path

from tools import bytecode, trim
from tools.assets import Asset, compress_asset
from tools.bundle import bundle_script, format_define
from tools.paths import PYODIDE, ROOT

LAZY_SAMPLES = ("knncore.datasets.samples.digits",)
"""Packages of sample data. Each is its own pack, fetched on its first ModuleNotFoundError."""


@dataclass(frozen=True)
class Runtime:
    startup: dict[str, Asset]
    lazy: dict[str, Asset]

    @property
    def assets(self) -> list[Asset]:
        return [*self.startup.values(), *self.lazy.values()]

    @property
    def define_option(self) -> str:
        """The esbuild option that lists these assets for the page's loader."""
        files = {
            group: {name: asset.reference for name, asset in assets.items()}
            for group, assets in [("start", self.startup), ("lazy", self.lazy)]
        }
        return format_define("RUNTIME_FILES", files)


def build_runtime(root: Path = ROOT, added: dict[str, bytes] | None = None) -> Runtime:
    """Build the runtime for `root`/knncore. `added` maps extra sample file names to their contents."""
    libraries = bytecode.compile_libraries()
    knncore = trim.remove_unused_modules(bytecode.compile_knncore(root))
    core, lazy = trim.split_into_packs(libraries, knncore)
    numpy = {path for path in core if path.startswith("numpy/")}
    samples = {f"knncore/datasets/samples/{name}": content for name, content in (added or {}).items()}
    lazy_samples = {
        package: {path for path in knncore if path.startswith(f"{package.replace('.', '/')}/")}
        for package in LAZY_SAMPLES
    }
    startup = {
        "worker": _bundle_worker(),
        "interpreter": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "stdlib": _pack_files(_read_files(libraries, core - numpy)),
        "numpy": _pack_files(_read_files(libraries, numpy)),
        "knncore": _pack_files(
            _read_files(knncore, set(knncore).difference(*lazy_samples.values())) | samples
        ),
    }
    return Runtime(
        _compress_assets(startup),
        _compress_assets(
            {
                name: _pack_files(_read_files(libraries | knncore, paths))
                for name, paths in (lazy | lazy_samples).items()
            }
        ),
    )


def _compress_assets(contents: dict[str, bytes]) -> dict[str, Asset]:
    return {name: compress_asset(name, content) for name, content in contents.items()}


def _read_files(files: dict[str, bytecode.CompiledFile], paths: set[str]) -> dict[str, bytes]:
    return {path: files[path].location.read_bytes() for path in sorted(paths)}


def _pack_files(contents: dict[str, bytes]) -> bytes:
    """Return one line of JSON that lists [path, size], then the contents in that order."""
    index = json.dumps([[path, len(content)] for path, content in contents.items()])
    return b"".join([index.encode(), b"\n", *contents.values()])


def _bundle_worker() -> bytes:
    return bundle_script(
        "src/worker/worker.ts",
        "--target=es2022",
        "--external:node:*",
        "--external:ws",
        "--log-override:direct-eval=silent",  # In parts of Emscripten that are never reached.
        "--define:import.meta.url=self.location.href",
        format_define("PLATFORM", bytecode.get_platform_info()),
    )[".js"]

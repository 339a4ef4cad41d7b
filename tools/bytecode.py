"""Fetch the browser's Python libraries, and compile them and knncore for Pyodide."""

import json
import re
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tools import patches
from tools.cache import get_or_build
from tools.environment import find_program, run_command, run_pip
from tools.paths import PYODIDE, REQUIREMENTS, TOOLS

COMPILER_SCRIPTS = [TOOLS / "run_in_pyodide.mjs", TOOLS / "compile_tree.py"]
UNUSED_IN_LIBRARIES = re.compile(
    r"/tests/|_tests\.|\.dist-info/|^numpy/(f2py|_pyinstaller)/|/_examples/|/olefile2\.py"
)
UNUSED_IN_KNNCORE = re.compile(
    r"knncore/(cli\b|__main__\.py|py\.typed|site/|messages/.*\.toml)|.*/(__pycache__|\.)"
)


@dataclass(frozen=True)
class CompiledFile:
    """A compiled module, an extension or package data."""

    location: Path
    imports: list[tuple[str, bool]]
    """(candidate module name, whether the import is inside a function) for each import."""


def get_platform_info() -> dict[str, str]:
    """Return the `info` table of Pyodide's lock file, which includes `python` and `abi_version`."""
    info: dict[str, str] = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    return info


def get_python_version() -> str:
    return get_platform_info()["python"].rpartition(".")[0]


def download_wheels() -> list[Path]:
    requirements_path = REQUIREMENTS / "browser.txt"

    def download(directory: Path) -> None:
        print("Fetching the browser's Python packages", flush=True)
        target = f"--platform=pyemscripten_{get_platform_info()['abi_version']}_wasm32"
        pin_options = [
            "--no-deps",
            "--only-binary=:all:",
            "--require-hashes",
            "--requirement",
            str(requirements_path),
        ]
        run_pip(
            "download", *pin_options, target, f"--python-version={get_python_version()}", "--dest", directory
        )

    return sorted(get_or_build("wheels", [requirements_path.read_bytes()], download).glob("*.whl"))


def compile_libraries() -> dict[str, CompiledFile]:
    """Compile the standard library and the wheels. The result is keyed by relative path."""
    archives = [PYODIDE / "python_stdlib.zip", *download_wheels()]

    def unpack(directory: Path) -> None:
        print("Compiling them and the standard library, once", flush=True)
        for path in archives:
            with zipfile.ZipFile(path) as archive:
                module_names = [name for name in archive.namelist() if name.endswith((".py", ".so"))]
                archive.extractall(
                    directory, [name for name in module_names if not UNUSED_IN_LIBRARIES.search(name)]
                )
        patches.apply_patches(directory)

    inputs = [
        UNUSED_IN_LIBRARIES.pattern.encode(),
        *map(Path.read_bytes, [*archives, Path(patches.__file__)]),
    ]
    return _compile_cached("libraries", inputs, unpack)


def compile_knncore(root: Path) -> dict[str, CompiledFile]:
    """Compile the modules of `root`/knncore that the page uses. The result is keyed by relative path."""
    paths = {path.relative_to(root).as_posix(): path for path in sorted((root / "knncore").rglob("*"))}
    sources = {
        name: path.read_bytes()
        for name, path in paths.items()
        if not UNUSED_IN_KNNCORE.match(name) and path.is_file()
    }

    def copy(directory: Path) -> None:
        for name, content in sources.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(content)

    return _compile_cached("knncore", [*map(str.encode, sources), *sources.values()], copy)


def _compile_cached(
    name: str, inputs: Iterable[bytes], write_sources: Callable[[Path], None]
) -> dict[str, CompiledFile]:
    def build(directory: Path) -> None:
        write_sources(directory)
        run_command(find_program("node"), COMPILER_SCRIPTS[0], PYODIDE, COMPILER_SCRIPTS[1], directory)

    directory = get_or_build(
        name, [*inputs, *map(Path.read_bytes, [*COMPILER_SCRIPTS, PYODIDE / "package.json"])], build
    )
    index_path = directory / "imports.json"
    imports = json.loads(index_path.read_bytes())
    paths = {
        path.relative_to(directory).as_posix(): path for path in directory.rglob("*") if path != index_path
    }
    return {name: CompiledFile(path, imports.get(name, [])) for name, path in paths.items() if path.is_file()}

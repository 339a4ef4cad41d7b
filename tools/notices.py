"""Collect the licences of every distributed dependency, for the About panel."""

import email
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from tools import bytecode
from tools.paths import PYODIDE, ROOT, TOOLS, WEB

# Pyodide's package has no licence files, so those are kept in tools/licences. It needs `ws` only in Node.
EXCLUDED_NODE_PACKAGES = re.compile(r"node_modules/(pyodide|ws|@types/.*)")
MODIFICATION_NOTICE = (
    "Changes: compiled to bytecode without docstrings, with modules that kNN Lab doesn't use left out or "
    "emptied, some shortened, and some imports deferred. tools/trim.py and tools/patches.py in its source "
    "list them.\n\n"
)
PYODIDE_COMPONENTS = {
    "emscripten": ("Emscripten, musl, HACL*", "MIT"),
    "bzip2": ("bzip2", "bzip2-1.0.6"),
    "expat": ("Expat", "MIT"),
    "libffi": ("libffi", "MIT"),
    "mpdecimal": ("mpdecimal", "BSD-2-Clause"),
    "zlib": ("zlib", "Zlib"),
    "zstd": ("Zstandard", "BSD-3-Clause"),
}


class Notice(TypedDict):
    name: str
    licence: str
    text: str


def collect_notices() -> list[Notice]:
    project_notice = Notice(
        name="kNN Lab", licence="MIT", text=(ROOT / "LICENSE").read_text(encoding="utf-8")
    )
    return [
        project_notice,
        *_get_interpreter_notices(),
        *map(_read_wheel_notice, bytecode.download_wheels()),
        *_get_node_notices(),
    ]


def _get_interpreter_notices() -> Iterator[Notice]:
    def read_licence(name: str) -> str:
        return (TOOLS / "licences" / f"{name}.txt").read_text(encoding="utf-8")

    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    source = f"Source code: https://github.com/pyodide/pyodide/tree/{version}\n\n"
    yield Notice(
        name=f"Pyodide {version}",
        licence="MPL-2.0",
        text=source + MODIFICATION_NOTICE + read_licence("pyodide"),
    )
    python = bytecode.get_platform_info()["python"]
    yield Notice(
        name=f"CPython {python}", licence="PSF-2.0", text=MODIFICATION_NOTICE + read_licence("python")
    )
    for file, (name, licence) in PYODIDE_COMPONENTS.items():
        yield Notice(name=name, licence=licence, text=read_licence(file))


def _read_wheel_notice(path: Path) -> Notice:
    with zipfile.ZipFile(path) as wheel:

        def read_metadata_files(pattern: str) -> list[str]:
            names = [name for name in wheel.namelist() if re.search(rf"\.dist-info/{pattern}$", name)]
            return [wheel.read(name).decode() for name in sorted(names, key=len)]

        metadata = email.message_from_string(read_metadata_files("METADATA")[0])
        texts = read_metadata_files("(licenses/.*[^/]|LICEN[CS]E[^/]*)")
        if not texts:
            raise FileNotFoundError(f"{path.name} has no licence file")
        bundled_components = [
            f"Includes {component['name']} {component['version']} ({component['licenses'][0]['expression']})"
            + (f", by {component['author']}" if "author" in component else "")
            for sbom in read_metadata_files(r"sboms/.*\.cyclonedx\.json")
            for component in json.loads(sbom)["components"]
        ]
    return Notice(
        name=f"{metadata['Name']} {metadata['Version']}",
        licence=metadata["License-Expression"] or metadata["License"],
        text=MODIFICATION_NOTICE + "\n\n".join([*texts, *bundled_components]),
    )


def _get_node_notices() -> Iterator[Notice]:
    for package_path, package in json.loads((WEB / "package-lock.json").read_bytes())["packages"].items():
        if package_path and not package.get("dev") and not EXCLUDED_NODE_PACKAGES.fullmatch(package_path):
            [file] = [
                path for path in (WEB / package_path).iterdir() if path.name.upper().startswith("LICEN")
            ]
            name = f"{package_path.rpartition('node_modules/')[2]} {package['version']}"
            yield Notice(name=name, licence=package["license"], text=file.read_text(encoding="utf-8"))

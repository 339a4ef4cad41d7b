"""Select the library files to distribute, and their packs, from the import graph of knncore and Pyodide."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from tools.bytecode import CompiledFile

LAZY_PACKAGES = ("charset_normalizer", "olefile", "python_calamine", "xlsxwriter", "numpy.linalg")
"""Each is fetched on its first ModuleNotFoundError."""

FALLBACK_PACK = "rest"
"""Modules imported only inside functions. The pack is fetched on any other ModuleNotFoundError."""

# Loaded from C, from JavaScript or by a computed name, so that no import statement shows them.
# A codec can't be in FALLBACK_PACK: when it is missing, Python reports an unknown encoding.
DYNAMIC_IMPORTS = """
    _pyodide _pyodide.* pyodide pyodide.code pyodide.ffi pyodide._package_loader asyncio traceback _colorize
    datetime importlib encodings encodings.* numpy numpy._core.* numpy.dtypes
    knncore.app.rpc knncore.app.handlers.*
"""
PRELOADED_MODULES = "heapq random"
"""Imported only inside functions, but required for the first prediction."""
DEFERRED_DYNAMIC_IMPORTS = "_strptime _pylong _sysconfigdata* numpy.rec numpy.strings"

# Built into the interpreter, a pure-Python fallback for a built-in, or an optional import.
EXCLUDED_MODULES = """
    _collections_abc abc codecs genericpath importlib._bootstrap* importlib.machinery importlib.util io ntpath
    os posixpath site stat _py_abc _pydatetime _pydecimal ctypes ctypes.*
    encodings.*_codec encodings.idna encodings.punycode encodings.rot_13
    numpy._core._simd numpy._core.cversions numpy._core.defchararray numpy.char
"""

# Libraries import these inside functions that the page never calls: help, debugging, self-tests,
# networking, processes. They still ship if knncore imports them, or a library does so on loading.
EXCLUDED_DEFERRED_IMPORTS = """
    _pyrepl argparse bz2 cProfile code compression.zstd concurrent.futures.interpreter
    concurrent.futures.process difflib doctest email ftplib getopt getpass http importlib.metadata
    importlib.readers importlib.resources lzma mimetypes multiprocessing netrc optparse pdb plistlib
    py_compile pydoc rlcompleter runpy sqlite3 statistics tarfile tracemalloc unittest urllib.request
    webbrowser pyodide.console pyodide.http
    numpy.core numpy.ctypeslib numpy.fft numpy.ma numpy.matlib numpy.polynomial numpy.random numpy.testing
"""


def split_into_packs(
    libraries: dict[str, CompiledFile], knncore: dict[str, CompiledFile]
) -> tuple[set[str], dict[str, set[str]]]:
    """Return the library paths required at start-up, and the additional paths of each lazy pack."""
    files = libraries | knncore
    modules = _group_by_module(files)
    excluded = {*EXCLUDED_DEFERRED_IMPORTS.split(), *LAZY_PACKAGES}

    def match_modules(patterns: str) -> list[str]:
        return [name for name in modules if any(fnmatchcase(name, pattern) for pattern in patterns.split())]

    for name in match_modules(EXCLUDED_MODULES):
        del modules[name]

    def find_reachable(roots: Iterable[str], *, in_functions: bool) -> set[str]:
        paths: set[str] = set()
        pending = list(roots)
        while pending:
            for module in _iterate_with_parents(pending.pop()):
                for path in set(modules.get(module, [])) - paths:
                    paths.add(path)
                    pending += [
                        name
                        for name, deferred in files[path].imports
                        if (
                            not deferred
                            or (in_functions and excluded.isdisjoint(_iterate_with_parents(name)))
                        )
                        and (path in libraries or not _is_lazy(name))
                    ]
        return paths - knncore.keys()

    startup_modules = match_modules(DYNAMIC_IMPORTS + PRELOADED_MODULES)
    core = find_reachable(startup_modules, in_functions=False)
    imported = [name for file in knncore.values() for name, _ in file.imports]
    roots = {
        package: [package, *(name for name in imported if name.startswith(f"{package}."))]
        for package in LAZY_PACKAGES
    }
    roots[FALLBACK_PACK] = [*startup_modules, *match_modules(DEFERRED_DYNAMIC_IMPORTS)]
    roots[FALLBACK_PACK] += [name for name in imported if not _is_lazy(name)]
    return core, {pack: find_reachable(names, in_functions=True) - core for pack, names in roots.items()}


def remove_unused_modules(knncore: dict[str, CompiledFile]) -> dict[str, CompiledFile]:
    """Keep the package data, and the modules that the page's handlers can import."""
    modules = _group_by_module(path for path in knncore if path.endswith(".pyc"))
    pending = [name for name in modules if name.startswith(("knncore.app.rpc", "knncore.app.handlers"))]
    while pending:
        for module in _iterate_with_parents(pending.pop()):
            pending += [name for path in modules.pop(module, []) for name, _ in knncore[path].imports]
    unused = {path for paths in modules.values() for path in paths}
    return {path: file for path, file in knncore.items() if path not in unused}


def _group_by_module(paths: Iterable[str]) -> dict[str, list[str]]:
    modules: dict[str, list[str]] = {}
    for path in paths:
        name = path.partition(".")[0].removesuffix("/__init__").replace("/", ".")
        modules.setdefault(name, []).append(path)
    return modules


def _is_lazy(name: str) -> bool:
    return not set(LAZY_PACKAGES).isdisjoint(_iterate_with_parents(name))


def _iterate_with_parents(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(".")[0]

"""Patches to the libraries' sources, so that start-up doesn't fetch and import what the page never uses."""

from pathlib import Path

_PACKAGE_LOADER = """from pathlib import Path
SITE_PACKAGES = DSO_DIR = Path("/usr/lib")
def init_loaded_packages(): pass
"""

# numpy imports these on loading. Every name that it takes from them becomes None.
UNUSED_NUMPY_MODULES = [
    "numpy._array_api_info",
    "numpy._core.memmap",
    "numpy.lib._arrayterator_impl",
    "numpy.lib._format_impl",
    "numpy.lib._histograms_impl",
    "numpy.lib._polynomial_impl",
    "numpy.lib._scimath_impl",
    "numpy.lib._utils_impl",
    "numpy.lib.introspect",
    "numpy.lib.mixins",
]
_UNUSED_MODULE = """__all__ = []
def __getattr__(name):
    if name.endswith(("__path__", "__file__")):
        raise AttributeError(name)
"""

REPLACED_MODULES = {
    # Pyodide loads these three as it starts, for its event loop and its package installer.
    "asyncio/__init__.py": "",
    "pyodide/__init__.py": "",
    "pyodide/_package_loader.py": _PACKAGE_LOADER,
    "numpy/lib/_npyio_impl.py": _UNUSED_MODULE + "from numpy._core.multiarray import packbits, unpackbits\n",
    **{f"{module.replace('.', '/')}.py": _UNUSED_MODULE for module in UNUSED_NUMPY_MODULES},
    # The C implementation alone, with the modules that it imports.
    "pickle.py": "import _compat_pickle, copyreg\nfrom _pickle import *\nHIGHEST_PROTOCOL = 5\n",
    # These only attach docstrings.
    "numpy/_typing/_add_docstring.py": '_docstrings = ""\n',
    "numpy/_core/_add_newdocs.py": "",
    "numpy/_core/_add_newdocs_scalars.py": "",
}

# File: (module, imported functions). The module is imported when one of the functions is first called.
DEFERRED_IMPORTS = {
    "numpy/matrixlib/defmatrix.py": ("numpy.linalg", "matrix_power"),
}

_LAZY_COLORIZE = """class _LazyColorize:
    def __getattr__(self, name):
        return getattr(__import__("_colorize"), name)
_colorize = _LazyColorize()
"""

# (file, line, replacement).
REPLACED_LINES = [
    # Generating a dataclass's docstring and methods is slow, so those that only serve debugging are omitted.
    ("dataclasses.py", "    if not getattr(cls, '__doc__'):\n", "    if False:\n"),
    ("dataclasses.py", "    if repr:\n", "    if False:\n"),
    ("dataclasses.py", "        _frozen_get_del_attr(cls, field_list, func_builder)\n", "        pass\n"),
    # Building the color themes is slow, and only a formatted traceback needs them.
    ("traceback.py", "import _colorize\n", _LAZY_COLORIZE),
    # Only for URLs with a bracketed host.
    ("urllib/parse.py", "import ipaddress\n", ""),
]

_FORWARDER = """def {name}(*args, **kwargs):
    from {module} import {name}
    return {name}(*args, **kwargs)
"""


def apply_patches(directory: Path) -> None:
    """Patch the sources in `directory`. Raises if a target file or line no longer exists."""
    for file, source in REPLACED_MODULES.items():
        (directory / file).unlink()
        (directory / file).write_text(source)
    for file, (module, names) in DEFERRED_IMPORTS.items():
        forwarders = [_FORWARDER.format(module=module, name=name) for name in names.split(", ")]
        _replace_once(directory / file, f"from {module} import {names}\n", "".join(forwarders))
    for file, line, replacement in REPLACED_LINES:
        _replace_once(directory / file, line, replacement)


def _replace_once(path: Path, line: str, replacement: str) -> None:
    before, after = path.read_text(encoding="utf-8").split(line)
    path.write_text(before + replacement + after, encoding="utf-8")

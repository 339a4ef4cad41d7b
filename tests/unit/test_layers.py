"""Imports follow one order of layers, in Python and in the page."""

import ast
import re
from graphlib import TopologicalSorter

from tools.paths import ROOT, WEB

PACKAGE, PAGE = ROOT / "knncore", WEB / "src"

# A module may import from its own line and from earlier lines.
PYTHON_LAYERS = """
    messages
    errors.py
    utils progress.py parallel.py
    neighbors __init__.py
    evaluation
    tuning
    io
    datasets
    experiment
    serialization
    loading.py cli app __main__.py
"""
PAGE_LAYERS = """
    worker
    offline
    rpc
    state i18n
    styles charts components
    images
    controls views lessons share about
    report
    layout main.tsx
"""


def find_python_imports(path):
    """The package's files that `path` imports, including imports inside functions."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                imported = ROOT.joinpath(*getattr(node, "module", "").split("."), *alias.name.split("."))
                files = [
                    file
                    for module in (imported, imported.parent)
                    for file in (module / "__init__.py", module.with_suffix(".py"))
                ]
                yield from [file for file in files if file.is_relative_to(PACKAGE) and file.exists()][:1]


def find_page_imports(path):
    for specifier in re.findall(r'(?:from|import) "(\.[^"]+)"', path.read_text(encoding="utf-8")):
        imported = (path.parent / specifier).resolve()
        files = imported.parent.glob(f"{imported.name}.ts*")
        yield from (file for file in files if "generated" not in file.parts)


PYTHON_IMPORTS = {path: set(find_python_imports(path)) for path in PACKAGE.rglob("*.py")}
PAGE_IMPORTS = {
    path: set(find_page_imports(path)) for path in PAGE.rglob("*.ts*") if "generated" not in path.parts
}


def find_violations(layers, directory, imports):
    """The imports of a later layer. A file that belongs to no layer raises KeyError."""
    levels = {name: level for level, line in enumerate(layers.splitlines()) for name in line.split()}
    assert [name for name in levels if not (directory / name).exists()] == []
    assert any(imports.values())
    level_of = {path: levels[path.relative_to(directory).parts[0]] for path in imports}
    return [(path, used) for path in imports for used in imports[path] if level_of[used] > level_of[path]]


def test_python_imports_follow_the_layer_order():
    assert find_violations(PYTHON_LAYERS, PACKAGE, PYTHON_IMPORTS) == []


def test_page_imports_follow_the_layer_order():
    assert find_violations(PAGE_LAYERS, PAGE, PAGE_IMPORTS) == []


def test_imports_have_no_cycle():
    TopologicalSorter(PYTHON_IMPORTS | PAGE_IMPORTS).prepare()

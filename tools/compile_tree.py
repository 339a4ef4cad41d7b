"""Replace the sources under the working directory with bytecode, and list their imports in imports.json.

This runs inside Pyodide, because bytecode is specific to the Python version.
"""

import ast
import importlib.util
import json
import marshal
from collections.abc import Iterator
from pathlib import Path

FALSE_CONDITIONS = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'", "False")


def find_imports(node: ast.AST, package: str, deferred: bool = False) -> Iterator[tuple[str, bool]]:
    """Yield (candidate module name, whether the import is inside a function) for each import."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, deferred) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield from ((f"{base}.{alias.name}", deferred) for alias in node.names)
    else:
        deferred = deferred or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        skipped = isinstance(node, ast.If) and ast.unparse(node.test) in FALSE_CONDITIONS
        for block in ["orelse"] if skipped else ["body", "orelse", "handlers", "finalbody", "cases"]:
            for child in getattr(node, block, []):
                yield from find_imports(child, package, deferred)


def remove_function_annotations(tree: ast.AST) -> None:
    """Each annotated function compiles to a second code object, which the page never evaluates."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None


def main() -> None:
    imports_by_path = {}
    for path in sorted(Path().rglob("*.py")):
        tree = ast.parse(path.read_bytes(), str(path))
        if path.parts[0] == "knncore":
            remove_function_annotations(tree)
        code = compile(tree, str(path), "exec", dont_inherit=True, optimize=2)
        # A sourceless import ignores the 12 header bytes that identify the source.
        path.with_suffix(".pyc").write_bytes(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
        path.unlink()
        imports_by_path[f"{path}c"] = sorted(set(find_imports(tree, ".".join(path.parent.parts))))
    Path("imports.json").write_text(json.dumps(imports_by_path))


if __name__ == "__main__":
    main()

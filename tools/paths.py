"""Paths within the repository."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "tools"
WEB = ROOT / "web"
NODE_MODULES = WEB / "node_modules"
PYODIDE = NODE_MODULES / "pyodide"
REQUIREMENTS = ROOT / "requirements"
VENV = ROOT / ".venv"
CACHE = ROOT / ".cache"

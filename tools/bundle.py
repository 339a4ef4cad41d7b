"""Bundle TypeScript and CSS with esbuild."""

import json
import tempfile
from pathlib import Path

from tools.environment import find_program, run_command
from tools.paths import WEB


def format_define(name: str, value: object) -> str:
    """Return the esbuild option that replaces the global `name` with `value`."""
    return f"--define:{name}={json.dumps(value, separators=(',', ':'))}"


def bundle_script(entry: str, *options: str) -> dict[str, bytes]:
    """Return a classic script and its imported CSS, keyed by suffix. `entry` is relative to web/."""
    with tempfile.TemporaryDirectory() as directory:
        common_options = ["--bundle", "--minify", "--format=iife", "--charset=utf8", "--log-level=warning"]
        run_command(
            find_program("esbuild"), entry, *common_options, *options, f"--outdir={directory}", cwd=WEB
        )
        return {path.suffix: path.read_bytes() for path in Path(directory).iterdir()}

"""Assemble the page and the runtime into a static site, which includes the one-file edition."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tools import notices, offline, page, runtime
from tools.assets import ASSET_DIRECTORY, HASHED_NAME, Asset, compress_asset
from tools.bundle import bundle_script, format_define
from tools.cache import compute_digest
from tools.environment import PYTHON, run_command


def build_site(directory: Path, samples: Sequence[Path] = (), site_url: str = "") -> None:
    with tempfile.TemporaryDirectory() as added:
        run_command(PYTHON, "-m", "tools.page_types", added, *samples)
        built_runtime = runtime.build_runtime(
            added={path.name: path.read_bytes() for path in sorted(Path(added).iterdir())}
        )
    licences = compress_asset("licences", json.dumps(notices.collect_notices()).encode())
    # Older syntax than the runtime needs, so that an unsupported browser can display the error.
    # The browser versions are the README's minimum: esbuild lowers nested CSS for them.
    target = "--target=es2020,chrome112,firefox114,safari16.4"
    bundled = bundle_script(
        "src/main.tsx", target, built_runtime.define_option, format_define("LICENCES", licences.reference)
    )
    script, style = Asset("page", ".js", bundled[".js"]), Asset("page", ".css", bundled[".css"])
    fetched_assets = [*built_runtime.assets, licences]
    assets = [script, style, *fetched_assets, *offline.ICONS.values()]

    def render_index(build_id: str) -> str:
        return page.render_index(
            script, style, list(built_runtime.startup.values()), offline.render_head_tags(build_id)
        )

    # The page references the script by hash, and the script references every other asset.
    build_id = compute_digest([render_index("").encode(), offline.render_manifest().encode()])
    files = {
        "knn-lab.html": page.render_one_file(script, style, fetched_assets, site_url),
        offline.MANIFEST: offline.render_manifest().encode(),
        "index.html": render_index(build_id).encode(),
        "service-worker.js": offline.bundle_service_worker(build_id, render_index(build_id), assets),
    }
    write_site(directory, files, assets)


def write_site(directory: Path, files: dict[str, bytes], assets: list[Asset]) -> None:
    """Replace an earlier build in `directory`. Unrelated files are preserved."""
    (directory / ASSET_DIRECTORY).mkdir(parents=True, exist_ok=True)
    contents = {asset.path: asset.content for asset in assets} | files
    for name, content in contents.items():
        (directory / name).write_bytes(content)
    for path in (directory / ASSET_DIRECTORY).iterdir():
        if f"{ASSET_DIRECTORY}/{path.name}" not in contents and HASHED_NAME.fullmatch(path.name):
            path.unlink()

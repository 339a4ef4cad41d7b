"""The app's HTML, for the site and for the one-file edition."""

import base64
import html
import sys

from tools import policy
from tools.assets import Asset
from tools.paths import WEB

MAX_ONE_FILE_BYTES = 15_000_000


def render_index(script: Asset, style: Asset, startup_assets: list[Asset], extra_head: list[str]) -> str:
    preloads = (
        f'<link rel="preload" as="fetch" crossorigin fetchpriority="low" href="{asset.path}">'
        for asset in startup_assets
    )
    head = [policy.get_site_policy(), f'<link rel="stylesheet" href="{style.path}">', *preloads, *extra_head]
    return _render_template(head, [f'<script defer fetchpriority="high" src="{script.path}"></script>'])


def render_one_file(script: Asset, style: Asset, files: list[Asset], site_url: str) -> bytes:
    """web/src/worker/edition.ts reads the marker and the embedded files."""
    javascript, css = script.content.decode(), style.content.decode()
    head = [
        policy.get_one_file_policy(javascript, css),
        f'<meta name="one-file-edition" content="{html.escape(site_url)}">',
        f"<style>{css}</style>",
    ]
    embedded = (
        f'<script type="text/plain" id="{file.path}">{base64.b64encode(file.content).decode()}</script>'
        for file in files
    )
    page = _render_template(head, [*embedded, f"<script>{javascript}</script>"]).encode()
    if len(page) > MAX_ONE_FILE_BYTES:
        sizes = f"{len(page) / 1e6:.1f} MB, and its limit is {MAX_ONE_FILE_BYTES / 1e6:.0f} MB"
        sys.exit(f"The one-file edition would have {sizes}. Add fewer or smaller samples.")
    return page


def _render_template(head: list[str], body: list[str]) -> str:
    template = (WEB / "index.html").read_text(encoding="utf-8")
    return template.replace("<!--head-->", "\n".join(head)).replace("<!--script-->", "\n".join(body))

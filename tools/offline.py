"""Offline and installation support: the service worker, the manifest and its icons."""

import json

from tools import policy
from tools.assets import Asset
from tools.bundle import bundle_script, format_define
from tools.paths import WEB

ICONS = {size: Asset("icon", ".png", (WEB / "icons" / f"{size}.png").read_bytes()) for size in (192, 512)}
MANIFEST = "manifest.webmanifest"


def render_head_tags(build_id: str) -> list[str]:
    return [
        f'<meta name="build" content="{build_id}">',
        f'<link rel="manifest" href="{MANIFEST}">',
        f'<link rel="apple-touch-icon" href="{ICONS[192].path}">',
    ]


def render_manifest() -> str:
    icons = [
        {"src": icon.path, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size, icon in ICONS.items()
    ]
    appearance = {"display": "standalone", "theme_color": "#4338ca", "background_color": "#ffffff"}
    return json.dumps({"name": "kNN Lab", "start_url": "./", "scope": "./", **appearance, "icons": icons})


def bundle_service_worker(build_id: str, page: str, assets: list[Asset]) -> bytes:
    """Files with unhashed names are embedded, so an HTTP cache can't mix them with another build's."""
    contents = {
        "build": build_id,
        "texts": {"./": ["text/html", page], MANIFEST: ["application/manifest+json", render_manifest()]},
        "assets": {asset.path: policy.compute_integrity(asset.content) for asset in assets},
    }
    return bundle_script("src/offline/service-worker.ts", "--target=es2020", format_define("SITE", contents))[
        ".js"
    ]

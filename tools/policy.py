"""The content security policy. It is a <meta> tag, because static hosts don't send custom headers."""

import base64
import hashlib
import re


def compute_integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def get_site_policy() -> str:
    """Restrict the page, and the blob worker that inherits the policy, to the site's own origin."""
    return _render_meta_tag(
        "script-src 'self' 'wasm-unsafe-eval'",
        "style-src 'self'",
        "img-src 'self' data: blob:",
        "connect-src 'self' blob:",
        "worker-src 'self' blob:",
        "manifest-src 'self'",
    )


def get_one_file_policy(script: str, style: str) -> str:
    """Allow only the inline `script` and `style`, and no network request."""
    if re.search("</script|<!--.*<script", script, re.IGNORECASE | re.DOTALL) or "</style" in style.lower():
        raise ValueError("The page's script or style contains text that would close its inline element")
    return _render_meta_tag(
        f"script-src '{compute_integrity(script.encode())}' 'wasm-unsafe-eval'",
        f"style-src '{compute_integrity(style.encode())}'",
        "img-src data: blob:",
        "connect-src data: blob:",
        "worker-src blob:",
    )


def _render_meta_tag(*directives: str) -> str:
    all_directives = ["default-src 'none'", *directives, "base-uri 'none'", "form-action 'none'"]
    return f'<meta http-equiv="Content-Security-Policy" content="{"; ".join(all_directives)}">'

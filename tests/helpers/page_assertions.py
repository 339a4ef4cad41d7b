"""Assertions that apply to every view."""

from tools.paths import NODE_MODULES

_FIND_OVERFLOWING = """[document.documentElement, ...document.querySelectorAll(".stage .card")]
    .filter(box => box.scrollWidth > box.clientWidth)
    .map(box => box.innerText.slice(0, 40))"""


def assert_accessible(page, selector=".stage"):
    page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate(
        "part => axe.run(part, { preload: false }).then(run => run.violations)", selector
    )
    errors = [
        (violation["id"], [node["failureSummary"] + node["html"] for node in violation["nodes"]])
        for violation in violations
    ]
    assert not errors, errors


def assert_no_overflow(page):
    """Assert that neither the page nor any card of the view overflows horizontally."""
    overflowing = page.evaluate(_FIND_OVERFLOWING)
    assert not overflowing, overflowing

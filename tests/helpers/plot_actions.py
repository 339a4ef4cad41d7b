"""Read and manipulate the plot. Data coordinates are derived from its tick labels."""

import numpy as np

from tests.helpers.page_actions import wait_until_idle

_READ_TICKS = """(axis, side) => [...axis.children].filter(tick => tick.textContent).map(tick => [
    Number(tick.textContent.replace('−', '-').replaceAll(',', '')),
    tick.transform.baseVal[0].matrix[side],
])"""


def read_axis_scales(page):
    """Return [pixels per unit, pixel offset of 0] for the x and y axes, shape (2, 2)."""
    scales = []
    for axis, matrix_entry in [("across", "e"), ("up", "f")]:
        (first, start), *_, (last, end) = page.get_by_test_id(f"ticks-{axis}").evaluate(
            _READ_TICKS, matrix_entry
        )
        slope = (end - start) / (last - first)
        scales.append((slope, start - slope * first))
    return np.array(scales).T


def data_to_pixel(page, *position):
    slopes, origin = read_axis_scales(page)
    return origin + slopes * position


def pixel_to_data(page, pixels):
    slopes, origin = read_axis_scales(page)
    return (np.array(pixels) - origin) / slopes


def data_to_viewport(page, *position):
    plot = page.get_by_test_id("plot")
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    return (data_to_pixel(page, *position) + np.array([box["x"], box["y"]])).tolist()


def drag_mouse(page, start, end):
    start, end = data_to_viewport(page, *start), data_to_viewport(page, *end)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    wait_until_idle(page)


def swipe_plot(page, *touches):
    """Each of `touches` is (start, end), in data coordinates."""
    paths = [
        np.linspace(data_to_viewport(page, *start), data_to_viewport(page, *end), 6) for start, end in touches
    ]
    cdp_session = page.context.new_cdp_session(page)
    for step in range(6):
        points = [{"id": n, "x": path[step, 0], "y": path[step, 1]} for n, path in enumerate(paths)]
        kind = "touchMove" if step else "touchStart"
        cdp_session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    wait_until_idle(page)


def tap_plot(page, *position):
    page.touchscreen.tap(*data_to_viewport(page, *position))
    wait_until_idle(page)


def read_case(page):
    return [float(box.input_value()) for box in page.locator(".case-form input").all()]


def read_pixels(page, layer, pixels):
    """Return the RGBA values of the canvas `layer`, shape (n_pixels, 4)."""
    return np.array(
        page.get_by_test_id(layer).evaluate(
            """(canvas, pixels) => pixels.map(at => [...canvas.getContext('2d')
                .getImageData(...at.map(n => n * canvas.width / canvas.clientWidth), 1, 1).data])""",
            np.array(pixels).tolist(),
        )
    )


def read_pixel_classes(page, layer, pixels):
    """Return the legend entry that matches the color of the canvas `layer` at each pixel, or None."""
    legend = page.locator(".plot-legend li:has(path)").evaluate_all(
        "items => items.map(item => [item.innerText.trim(), item.querySelector('path').getAttribute('fill')])"
    )
    colors = {name: np.array(list(bytes.fromhex(fill[1:]))) for name, fill in legend}
    return [
        next((name for name, color in colors.items() if abs(color - rgba[:3]).max() < 16), None)
        for rgba in read_pixels(page, layer, pixels)
    ]


def read_line_endpoints(page):
    """Return the endpoints of the neighbor lines in data coordinates, shape (n_neighbors, 2, 2)."""
    ends = page.locator("[data-testid=neighbour-lines] line").evaluate_all(
        "lines => lines.map(l => [[l.x1, l.y1], [l.x2, l.y2]].map(end => end.map(n => n.baseVal.value)))"
    )
    return pixel_to_data(page, ends)


def sample_outline(page):
    """Return points on the neighborhood outline in data coordinates, shape (37, 2)."""
    pixels = page.get_by_test_id("outline").evaluate(
        """path => Array.from({length: 37}, (_, n) => path.getPointAtLength(n / 37 * path.getTotalLength()))
            .map(point => [point.x, point.y])"""
    )
    return pixel_to_data(page, pixels)

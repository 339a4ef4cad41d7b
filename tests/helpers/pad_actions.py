"""Input to the drawing pad, and drops of files and directories, for the browser tests and benchmarks."""

import numpy as np


def _to_viewport(page, strokes):
    """Every second point and the last, since each event waits for a frame."""
    box = page.locator(".drawing-pad").bounding_box()
    return [
        (np.vstack([each[:-1:2], each[-1:]]) * box["width"] + (box["x"], box["y"])).tolist()
        for each in strokes
    ]


def draw_with_mouse(page, strokes):
    """`strokes` are in fractions of the pad."""
    for first, *others in _to_viewport(page, strokes):
        page.mouse.move(*first)
        page.mouse.down()
        for point in others:
            page.mouse.move(*point)
        page.mouse.up()


def draw_with_finger(page, strokes):
    session = page.context.new_cdp_session(page)
    for points in _to_viewport(page, strokes):
        for index, (x, y) in enumerate(points):
            event_type = "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drop_paths(page, *paths):
    """A drop from the file manager, which unlike a scripted DataTransfer can hold directories."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for event_type in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": event_type, "x": 200, "y": 200, "data": data})

"""The plot's operations, on plain and on edited data."""

from tests.helpers.replay_steps import expect_result

EDITS = [
    {"action": "add", "values": {"2": "20", "3": "85"}, "label": "Action"},
    {"action": "move", "row": 1, "values": {"2": "9"}},
    {"action": "relabel", "row": 4, "label": "Romance"},
    {"action": "remove", "row": 2},
]
WINDOW = {"left": -7.3, "right": 111.1, "top": 233.7, "bottom": -5.9, "grid_columns": 9, "grid_rows": 7}

STEPS = []
for source, settings, choice in [
    ({"sample": "movies", "edits": EDITS}, {"k": 1}, {}),
    ({"sample": "penguins"}, {"positive": "Gentoo", "threshold": 0.3, "split": "holdout:0.2"}, {}),
    ({"sample": "penguins"}, {}, {"map": True}),
    ({"sample": "penguins", "columns": {"6": {"role": "label"}}}, {}, {"axes": [5, 6]}),
]:
    plot = {"config": {"source": source, "settings": settings}, "choice": choice}
    STEPS += [
        expect_result("explore.get_scatter", plot),
        expect_result("explore.get_plot_space", {**plot, "case": {}}),
        expect_result("explore.get_decision_regions", {**plot, "case": {}, "window": WINDOW}),
        expect_result("explore.get_plotted_row", {"source": source, "row": 7}),
    ]

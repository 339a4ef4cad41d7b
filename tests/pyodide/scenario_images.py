"""The digits sample, which is a lazy pack, with drawings, thumbnails and a dropped directory."""

from tests.helpers.replay_steps import expect_error, expect_result

CONFIG = {"source": {"sample": "digits"}, "settings": {}}
SEVEN = {"strokes": "FBTIFFDm"}
STATE = {**CONFIG, "case": SEVEN, "view": "explore", "language": "en"}

STEPS = [
    expect_result("images.get_case_image", {"config": CONFIG, "case": SEVEN}),
    expect_result("headline.get_prediction", {"config": CONFIG, "case": {"row": "9", "shift": "-1"}}),
    expect_result("images.get_thumbnails", {"config": CONFIG, "rows": [1, 1797], "in_second_file": False}),
    expect_result("images.find_confusion_examples", {"config": CONFIG}),
    expect_result("explain.get_explanation", {"config": CONFIG, "case": SEVEN}),
    expect_result("images.select_test_image", {"config": CONFIG, "position": 0.3}),
    expect_result("images.add_case_image", {"state": STATE, "label": "七"}),
    expect_error("images.damaged", "images.get_case_image", {"config": CONFIG, "case": {"pixels": "AA"}}),
    expect_result("directories.select_paths", {"name": "a", "paths": ["a/1_1.txt", "a/0_1.txt", "a/x.png"]}),
    expect_result("directories.pack_directory", {"paths": ["0_1.txt", "1_1.txt"], "sizes": [1, 2]}, b"011"),
]

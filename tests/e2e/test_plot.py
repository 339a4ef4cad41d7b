"""The plot: consistency with the classifier, and mouse, touch and keyboard interaction."""

import base64

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from knncore import KNNClassifier
from knncore.experiment.sources import load_dataset
from tests.helpers.page_actions import (
    click_button,
    fill_case,
    get_error_rate,
    get_prediction,
    open_file,
    read_neighbors,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible
from tests.helpers.plot_actions import (
    data_to_pixel,
    data_to_viewport,
    drag_mouse,
    pixel_to_data,
    read_axis_scales,
    read_case,
    read_line_endpoints,
    read_pixel_classes,
    read_pixels,
    sample_outline,
    swipe_plot,
    tap_plot,
)

RECORD_REQUESTS = """() => {
  const { postMessage } = Worker.prototype;
  window.requests = [];
  Worker.prototype.postMessage = function (...args) {
    requests.push(JSON.stringify(args[0]));
    postMessage.apply(this, args);
  };
}"""
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
FIRST_CLASS, SECOND_CLASS, GREY = [0, 114, 178], [213, 94, 0], [88, 91, 110]
MOVIES = np.array([[3, 104], [2, 100], [1, 81], [101, 10], [99, 5], [98, 2]])
GENRES = ["Romance"] * 3 + ["Action"] * 3


def get_note(page, name):
    return page.locator(f"[data-code='plot.{name}']")


def check_regions(page, model, to_features=lambda positions: positions):
    """Assert that, away from the boundaries, each pixel has the color of the class that `model` predicts."""
    box = page.get_by_test_id("plot").bounding_box()
    pixels = np.random.default_rng(0).uniform(2, [box["width"] - 2, box["height"] - 2], (300, 2))
    offsets = [(0, 0), (4, 4), (4, -4), (-4, 4), (-4, -4)]
    predictions = np.array(
        [model.predict(to_features(pixel_to_data(page, pixels + offset))) for offset in offsets]
    )
    is_interior = (predictions == predictions[0]).all(axis=0)
    assert is_interior.sum() > 200
    assert len(set(predictions[0, is_interior])) > 1
    assert read_pixel_classes(page, "regions", pixels[is_interior]) == predictions[0, is_interior].tolist()


def count_exported_pixels(page, *regions):
    """Export the PNG. For each (box, color) in `regions`, count the pixels of that color in the box."""
    with page.expect_download() as download_event:
        click_button(page, "Save as PNG")
    return page.evaluate(
        """async ([encoded, regions]) => {
            const bytes = Uint8Array.from(atob(encoded), letter => letter.charCodeAt(0));
            const image = await createImageBitmap(new Blob([bytes], {type: 'image/png'}));
            const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
            context.drawImage(image, 0, 0);
            return regions.map(([box, [r, g, b]]) => new Uint32Array(context.getImageData(...box).data.buffer)
                .filter(colour => colour === (255 << 24 | b << 16 | g << 8 | r) >>> 0).length);
        }""",
        [base64.b64encode(download_event.value.path().read_bytes()).decode(), regions],
    )


def test_plot_is_to_scale_and_updates_with_case(open_page):
    page = open_page("sample=movies", **DESKTOP)
    wait_until_idle(page)
    card = page.locator(".plot-card").bounding_box()
    assert card["y"] + card["height"] <= 900
    x_scale, y_scale = read_axis_scales(page)[0]
    assert x_scale == approx(-y_scale, rel=1e-4)
    assert read_pixel_classes(page, "points", [data_to_pixel(page, *movie) for movie in MOVIES]) == GENRES
    # Near its lower corner a triangle is still painted, and a disc isn't.
    corners = read_pixels(
        page, "points", [data_to_pixel(page, *MOVIES[n]) + np.array([-7.5, 6]) for n in (2, 3)]
    )
    assert corners[0, 3] > 200 > corners[1, 3]
    expect(page.locator(".point-names text")).to_have_count(6)
    check_regions(page, KNNClassifier(3, scale="none").fit(MOVIES, GENRES))
    assert read_line_endpoints(page) == approx(np.array([[[18, 90], MOVIES[n]] for n in (1, 2, 0)]), abs=0.01)

    for metric, power, radius in [("manhattan", 1, 29), ("chebyshev", np.inf, 17), ("euclidean", 2, 20.52)]:
        select_option(page, "Distance", metric)
        assert np.linalg.norm(sample_outline(page) - [18, 90], power, axis=1) == approx(radius, abs=0.1)

    page.mouse.move(*data_to_viewport(page, 101, 10))
    expect(page.get_by_test_id("row-tip")).to_have_text("Kevin LongbladeActionFights101Kisses10")

    drag_mouse(page, (18, 90), (80, 30))
    x, y = read_case(page)
    assert [x, y] == approx([80, 30], abs=0.5)
    expect(get_prediction(page)).to_contain_text("Action 3 votes of 3")
    assert read_line_endpoints(page)[0] == approx(np.array([[x, y], [101, 10]]), abs=0.01)
    assert read_neighbors(page)[0] == ["Kevin Longblade", "Action", f"{np.hypot(101 - x, 10 - y):.2f}", "1"]

    fill_case(page, 80, 30)
    page.locator("[data-handle=case]").focus()
    for key in ["ArrowUp", "ArrowUp", "Shift+ArrowDown"]:
        page.keyboard.press(key)
    assert read_case(page) == [80, 22]
    for _ in range(6):
        page.keyboard.press("Shift+ArrowDown")
    assert read_case(page) == [80, -38]
    expect(page.locator("[data-handle=case]")).to_be_focused()
    set_k(page, 5)
    expect(page.get_by_test_id("class_votes")).to_have_text("Action3Romance2")

    fill_case(page, 400, -50)
    expect(page.locator("[data-handle=case]")).to_be_visible()
    select_option(page, "Distance", "cosine")
    expect(get_note(page, "cosine")).to_be_visible()
    expect(page.get_by_test_id("outline")).to_have_count(0)
    check_regions(page, KNNClassifier(5, metric="cosine", scale="none").fit(MOVIES, GENRES))
    click_button(page, "Kevin Longblade")
    expect(page.get_by_test_id("arithmetic")).to_contain_text("Kevin Longblade")


def test_zoom_pan_and_png_export(open_page):
    page = open_page("sample=movies", **DESKTOP)
    wait_until_idle(page)
    legend, ticks, plot = [0, 0, 600, 66], [0, 140, 100, 900], [110, 140, 1300, 1000]
    pixel_counts = count_exported_pixels(
        page, (legend, FIRST_CLASS), (legend, SECOND_CLASS), (ticks, GREY), (plot, FIRST_CLASS)
    )
    assert min(pixel_counts) > 100, pixel_counts

    initial_scales = read_axis_scales(page)
    click_button(page, "Zoom in")
    assert read_axis_scales(page)[0] == approx(2 * initial_scales[0], rel=1e-4)
    before = data_to_pixel(page, 40, 70)
    drag_mouse(page, (60, 90), (40, 70))
    assert data_to_pixel(page, 60, 90) == approx(before, abs=1.5)
    assert read_case(page) == [18, 90]
    check_regions(page, KNNClassifier(3, scale="none").fit(MOVIES, GENRES))
    page.mouse.wheel(0, -500)
    expect(page.locator("html")).to_have_attribute("data-state", "busy")
    wait_until_idle(page)
    assert read_axis_scales(page)[0] == approx(4 * initial_scales[0], rel=1e-4)
    click_button(page, "Show all points")
    assert read_axis_scales(page) == approx(initial_scales, rel=1e-4)


def test_editing_and_pinching_by_touch(open_page):
    page = open_page("sample=movies", **PHONE)
    k_box = page.get_by_role("spinbutton", name="k", exact=True).bounding_box()
    plot_box = page.get_by_test_id("plot").bounding_box()
    assert 0 < plot_box["y"] + plot_box["height"] - k_box["y"] < 600
    tap_plot(page, 25, 60)
    assert read_case(page) == approx([25, 60], abs=1.5)
    fill_case(page, 18, 90)

    click_button(page, "Edit points")
    tap_plot(page, 50, 60)
    swipe_plot(page, [(50, 60), (28, 90)])
    name, label, distance, _ = read_neighbors(page)[0]
    assert (name, label, float(distance)) == ("Added row 7", "Action", approx(10, abs=2))
    tap_plot(page, 1, 81)
    select_option(page, "Its class", "Action")
    assert read_pixel_classes(page, "points", [data_to_pixel(page, 1, 81)]) == ["Action"]
    click_button(page, "Remove")
    expect(get_error_rate(page)).to_contain_text("of 6 wrong")
    click_button(page, "Undo")
    expect(get_error_rate(page)).to_contain_text("of 7 wrong")
    click_button(page, "Reset edits")
    expect(get_error_rate(page)).to_contain_text("0 of 6 wrong")

    click_button(page, "Edit points")
    before = read_axis_scales(page)[0]
    swipe_plot(page, [(50, 40), (40, 40)], [(70, 40), (80, 40)])
    assert read_axis_scales(page)[0] == approx(2 * before, rel=0.05)
    assert read_case(page) == [18, 90]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_editing_by_keyboard(open_page):
    page = open_page("sample=movies", **DESKTOP)

    def activate_button(name):
        page.get_by_role("button", name=name, exact=True).press("Enter")
        wait_until_idle(page)

    activate_button("Edit points")
    select_option(page, "Class of new points", "Romance")
    activate_button("Add")
    handle = page.locator("[data-handle=point]")
    expect(handle).to_have_accessible_name(
        "Added row 7: Fights 51, Kisses 53. Drag it, or use the arrow keys."
    )
    for _ in range(3):
        handle.press("Shift+ArrowUp")
    set_k(page, 6)
    assert read_neighbors(page)[3][:3] == ["Added row 7", "Romance", f"{np.hypot(33, 7):.2f}"]
    for row in ("7", "1"):
        select_option(page, "Picked row", row)
        handle.press("Delete")
        wait_until_idle(page)
    # Five rows can't supply k = 6, but the points and the Undo button stay visible.
    expect(get_prediction(page)).not_to_contain_text("Romance")
    assert read_pixel_classes(page, "points", [data_to_pixel(page, 1, 81)]) == ["Romance"]
    activate_button("Undo")
    expect(get_prediction(page)).to_contain_text("Romance 3 votes of 6")


def test_last_row_is_not_removable_and_restored_rows_are_visible(open_page):
    page = open_page("sample=movies", **DESKTOP)
    click_button(page, "Edit points")
    for _ in range(5):
        page.get_by_role("combobox", name="Picked row").select_option(index=1)
        click_button(page, "Remove")
    page.get_by_role("combobox", name="Picked row").select_option(label="Amped II")
    expect(page.get_by_role("button", name="Remove")).to_be_disabled()
    click_button(page, "Show all points")
    click_button(page, "Reset edits")
    assert read_pixel_classes(page, "points", [data_to_pixel(page, 3, 104)]) == ["Romance"]
    select_option(page, "Data set", "iris")
    expect(page.get_by_role("button", name="Edit points")).to_have_attribute("aria-pressed", "false")


def test_extra_features_plot_a_slice_of_scaled_space(open_page):
    page = open_page("sample=dating", **DESKTOP)
    wait_until_idle(page)
    data = load_dataset({"sample": "dating"})
    names = np.array(page.locator(".plot-legend li:has(path)").all_inner_texts())
    spans = np.ptp(data.X, axis=0)
    x_scale, y_scale = read_axis_scales(page)[0] * spans[:2]
    assert x_scale == approx(-y_scale, rel=1e-4)
    expect(get_note(page, "slice")).to_contain_text("ice cream")
    expect(page.get_by_test_id("outline")).to_have_count(0)

    set_k(page, 25)
    model = KNNClassifier(25).fit(data.X, names[data.y])
    check_regions(page, model, lambda positions: np.insert(positions, 2, 0.5, axis=1))
    select_option(page, "Vertical axis", "3")
    expect(get_note(page, "slice")).to_contain_text("video games")
    check_regions(page, model, lambda positions: np.insert(positions, 1, 10, axis=1))
    set_k(page, 300)
    assert len(read_neighbors(page)) == len(read_line_endpoints(page)) == 300
    assert page.locator(".neighbour-scroll").bounding_box()["height"] < 450

    select_option(page, "Scaling", "none")
    x_scale, y_scale = read_axis_scales(page)[0]
    assert x_scale == approx(-y_scale, rel=1e-4)
    expect(get_note(page, "flat")).to_contain_text(f"about {round(spans[0] / spans[2], -3):,.0f} times")


def test_link_with_zero_weight_and_hidden_controls(open_page):
    page = open_page("sample=movies&column-weights=3:0&hide=edit,case", **DESKTOP)
    wait_until_idle(page)
    expect(get_note(page, "adds_nothing")).to_contain_text("Kisses")
    # Only the fights count, so the outline is a band that reaches the third neighbour, at 1 fight.
    band = sample_outline(page)
    assert [band[:, 0].min(), band[:, 0].max()] == approx([1, 35], abs=0.1)
    check_regions(page, KNNClassifier(3, scale="none", feature_weights=[1, 0]).fit(MOVIES, GENRES))
    expect(page.get_by_role("button", name="Edit points")).to_have_count(0)
    page.mouse.click(*data_to_viewport(page, 70, 50))
    drag_mouse(page, (18, 90), (40, 70))
    assert read_line_endpoints(page)[0, 0] == approx([18, 90], abs=0.01)

    page.evaluate("location.hash = 'sample=movies&edits=remove:9'")
    expect(page.locator(".stage")).to_contain_text("Edit 1 is to row 9")


def test_single_feature_missing_values_and_large_file(open_page):
    page = open_page(**DESKTOP)
    open_file(page, "one.csv", "size,kind\n" + "".join(f"{n * n}.5,{'ab'[n > 3]}\n" for n in range(9)))
    select_option(page, "Scaling", "none")
    fill_case(page, 0.5)
    expect(page.get_by_test_id("plot")).to_have_count(0)
    widths = np.array([stem.bounding_box()["width"] for stem in page.locator(".distance-chart .stem").all()])
    assert widths / widths[-1] == approx(np.array([0, 1, 4, 9, 16]) / 16, abs=0.01)
    stems = [0, 76, 2000, 400]
    nearer, farthest = count_exported_pixels(page, (stems, FIRST_CLASS), (stems, SECOND_CLASS))
    assert nearer > 1000 < farthest

    open_file(page, "blank.csv", "a,b,kind\n1.5,2,x\n2.5,,x\n2,4,x\n7,9,y\n8.5,6,y\n9,8,y\n8,7,y\n")
    expect(get_note(page, "blanks")).to_contain_text("1 row has a blank")
    assert read_pixel_classes(page, "points", [data_to_pixel(page, 2.5, 6.5)]) == ["x"]

    X = np.random.default_rng(0).uniform(0, 100, (100_000, 2)).round(3)
    rows = "".join(f"{a},{b},{'west' if a < 50 else 'east'}\n" for a, b in X.tolist())
    open_file(page, "many.csv", "a,b,side\n" + rows)
    shown = X[abs(X[:, 0] - 50) > 2][-40:]
    sides = ["west" if a < 50 else "east" for a in shown[:, 0]]
    assert read_pixel_classes(page, "points", [data_to_pixel(page, *position) for position in shown]) == sides
    page.evaluate(RECORD_REQUESTS)
    drag_mouse(page, read_case(page), (20, 70))
    expect(get_prediction(page)).to_contain_text("west 5 votes of 5")
    requests = page.evaluate("requests.join()")
    assert "get_prediction" in requests and "get_decision_regions" not in requests

    # Row 1 is the only y among the x rows, so it has a region of its own but is predicted as x.
    open_file(page, "outlier.csv", "a,b,kind\n2,3,y\n1.5,1,x\n3.5,1,x\n2,5,x\n7,9,y\n8.5,6,y\n9,8,y\n")
    set_k(page, 1)
    expect(get_prediction(page)).to_contain_text("x 1 vote")
    expect(get_note(page, "example_in_regions")).to_contain_text("row 1 is predicted without itself")
    # The note resizes the plot, so it must not depend on the regions that the new size requests.
    page.evaluate("requests.length = 0")
    page.wait_for_timeout(500)
    assert page.evaluate("requests.join()").count("get_decision_regions") <= 1
    set_k(page, 3)
    expect(get_note(page, "example_in_regions")).to_have_count(0)


def test_map_test_rows_and_threshold(open_page):
    page = open_page("sample=iris&k=15&split=first:1&positive=virginica&threshold=0.1&scale=none", **DESKTOP)
    data = load_dataset({"sample": "iris"})
    expect(page.get_by_test_id("test-legend")).to_have_text("1 test row")
    # The case lies among rows of two classes, so the threshold decides its region.
    for threshold, label in [(0.1, "virginica"), (0.9, "versicolor")]:
        settings = f"sample=iris&k=15&positive=virginica&threshold={threshold}&case=1:6,2:2.8,3:4.85,4:1.65"
        page.evaluate("fragment => { location.hash = fragment; }", settings)
        expect(get_prediction(page)).to_contain_text(label)
        wait_until_idle(page)
        assert read_pixel_classes(page, "regions", [data_to_pixel(page, 4.85, 1.65)]) == [label]
    show_view(page, "explain")
    page.locator("[data-step='6']").click()
    expect(page.get_by_test_id("threshold")).to_contain_text("< 90% “virginica” falls short")
    assert_accessible(page)

    show_view(page, "explore")
    click_button(page, "All features")
    scaled = data.X / np.ptp(data.X, axis=0)
    variances = np.linalg.eigvalsh(np.cov(scaled.T))
    expect(page.locator(".axis-name.across")).to_contain_text(f"{variances[-1] / variances.sum():.0%} of the")
    assert len(read_line_endpoints(page)) == 15
    expect(page.get_by_role("button", name="Edit points")).to_have_count(0)
    assert_accessible(page)
    assert "map=yes" in page.url


def test_regression_line_surface_and_average(open_page):
    page = open_page(**DESKTOP)
    rows = "".join(f"{n + 0.5},{n * 7 % 30 + 0.5},{10 * n + 0.5}\n" for n in range(30))
    open_file(page, "houses.csv", "size,age,price\n" + rows)
    expect(page.get_by_test_id("color-legend")).to_have_text("price: 0.5290.5")
    cheap, costly = read_pixels(page, "regions", [data_to_pixel(page, size, 15) for size in (1, 29)])
    assert cheap[1] < 100 < 170 < costly[1]

    select_option(page, "Vertical axis", "3")
    set_k(page, 2)
    fill_case(page, 10.5, 11)
    assert [row[:2] for row in read_neighbors(page)] == [["Row 11", "100.5"], ["Row 7", "60.5"]]
    assert read_line_endpoints(page)[0] == approx(np.array([[10.5, 80.5], [10.5, 100.5]]), abs=0.01)
    on_line, off_line = read_pixels(page, "regions", [data_to_pixel(page, 10.5, y) for y in (80.5, 200)])
    assert on_line[3] > 100 > off_line[3]
    assert count_exported_pixels(page, ([0, 66, 2000, 1200], [26, 27, 38]))[0] > 1000

    click_button(page, "Edit points")
    page.mouse.click(*data_to_viewport(page, 12, 250))
    wait_until_idle(page)
    page.get_by_label("Its value").fill("250")
    page.keyboard.press("Enter")
    expect(get_prediction(page)).to_contain_text("175.3")
    assert_accessible(page)
    show_view(page, "explain")
    page.locator("[data-step='5']").click()
    expect(page.get_by_test_id("sum")).to_have_text("Row 11100.5Added row 31250Total350.5")
    page.locator("[data-step='6']").click()
    expect(page.get_by_test_id("average")).to_have_text("350.5 ÷ 2 = 175.25")

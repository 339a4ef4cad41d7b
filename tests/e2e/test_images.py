"""Image data: the drawing pad, thumbnails, dropped directories and the book's digits."""

from playwright.sync_api import expect

from knncore.experiment.sources import load_dataset
from tests.helpers.digit_strokes import DEVELOPMENT_DIGITS, create_drawings
from tests.helpers.pad_actions import draw_with_finger, draw_with_mouse, drop_paths
from tests.helpers.page_actions import (
    click_button,
    get_error_rate,
    get_prediction,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow

IMAGES = load_dataset({"sample": "digits"}).X
DRAWINGS = dict(create_drawings(DEVELOPMENT_DIGITS)[::3])
READ_INK = """canvas => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]
    .filter((_, index) => index % 4 === 3).map(alpha => Math.round(alpha * 16 / 255))"""


def read_label(page):
    wait_until_idle(page)
    return get_prediction(page).locator("strong").inner_text()


def assert_shows_its_row(thumbnail):
    row = int(thumbnail.get_attribute("aria-label").split()[-1])
    assert thumbnail.evaluate(READ_INK) == IMAGES[row - 1].tolist()


def test_digits_drawn_at_three_sizes_and_positions_are_recognized(open_page):
    page = open_page("sample=digits&view=tune")
    correct_count = 0
    for label, strokes in create_drawings(DEVELOPMENT_DIGITS):
        page.keyboard.press("Delete")
        draw_with_mouse(page, strokes)
        correct_count += read_label(page) == label
    assert correct_count >= 24


def test_phone_draws_without_scrolling_and_teaches_a_class_that_survives_in_the_link(open_page):
    page = open_page(
        "sample=digits&k=1", viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True
    )
    pad, nearest = page.locator(".drawing-pad"), page.get_by_test_id("nearest-images")
    box = pad.bounding_box()
    draw_with_finger(page, DRAWINGS["4"])
    assert read_label(page) == "4"
    assert (page.evaluate("scrollY"), pad.bounding_box()) == (0, box)
    for part in (get_prediction(page), pad, nearest):
        expect(part).to_be_in_viewport(ratio=1)
    assert_shows_its_row(nearest.get_by_role("img"))
    click_button(page, "Clear")
    expect(get_prediction(page)).to_contain_text("Draw something")
    assert pad.bounding_box() == box

    for key in ["Space", *["PageDown"] * 4, "Space", *["ArrowUp"] * 4, "Space", *["End"] * 4, "Space"]:
        pad.press(key)
    page.get_by_text("Teach it this image").click()
    page.get_by_label("Class, existing or new").fill("cross")
    click_button(page, "Add")
    assert read_label(page) == "cross"
    assert_accessible(page, "body")
    assert_no_overflow(page)
    assert read_label(open_page(page.url.partition("#")[2])) == "cross"


def test_every_view_shows_images_and_no_list_of_pixels(open_page):
    page = open_page("sample=digits&step=2&column-weights=28:3,29:0")
    click_button(page, "Take a test image")
    assert_shows_its_row(page.get_by_test_id("neighbors").get_by_role("img").first)
    for view in ["explain", "test", "data", "tune"]:
        show_view(page, view)
        assert page.locator(".stage :is(.why-list li, .weights li), .case-form").count() == 0
        assert_accessible(page)
        if view == "explain":
            images = page.get_by_test_id("image-difference").get_by_role("img").all()
            query, nearest = (image.evaluate(READ_INK) for image in images[:2])
            changed_count = sum(
                a != b for index, (a, b) in enumerate(zip(query, nearest, strict=True)) if index != 28
            )
            expect(page.get_by_test_id("arithmetic")).to_contain_text(f"{changed_count} of 64 pixels differ")
        elif view == "test":
            assert_shows_its_row(page.get_by_test_id("tested-rows").get_by_role("img").first)
            assert_shows_its_row(page.locator(".confusion .wrong canvas").first)
        elif view == "data":
            expect(page.get_by_test_id("columns").locator("> li")).to_have_count(1)
    assert page.get_by_test_id("weight-map").get_by_role("img").evaluate(READ_INK)[26:29] == [5, 16, 0]


def test_dropped_directory_is_split_as_named_and_its_shape_can_be_cleared(open_page, tmp_path):
    for index, image in enumerate(IMAGES[:150]):
        path = tmp_path / "digits" / ("training" if index < 120 else "test") / f"{index % 10}_{index}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join("".join(map(str, line)) for line in (image.reshape(8, 8) // 2).astype(int)))
    page = open_page()
    drop_paths(page, tmp_path / "digits")
    wait_until_idle(page)
    expect(get_error_rate(page)).to_contain_text("of 30 wrong")
    draw_with_mouse(page, DRAWINGS["0"])
    show_view(page, "data")
    assert "without=file,case" in page.url and "strokes" not in page.url
    select_option(page, "Image shape (height × width)", "none")
    expect(page.locator(".drawing-pad")).to_have_count(0)
    select_option(page, "Image shape (height × width)", "4x16")
    expect(page.get_by_role("img", name="What kNN sees")).to_have_attribute("width", "16")


def test_books_zip_gives_the_books_result(open_page, real_data):
    page = open_page()
    drop_paths(page, real_data / "book_digits.zip")
    wait_until_idle(page)
    expect(get_error_rate(page)).to_contain_text("of 946 wrong")
    set_k(page, 3)
    expect(get_error_rate(page)).to_contain_text("10 of 946 wrong")
    draw_with_mouse(page, DRAWINGS["3"])
    assert read_label(page) == "3"

"""Language detection, language switching, and completeness of the translations."""

import re

import pytest
from playwright.sync_api import expect

from knncore.messages import catalogue, message, render
from tests.helpers.page_actions import (
    get_error_rate,
    get_prediction,
    open_file,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tools.environment import find_program, run_command
from tools.paths import WEB

UNTRANSLATED_WORDS = {
    "kNN",
    "Lab",
    "English",
    "Python",
    "NumPy",
    "PNG",
    "CSV",
    "Excel",
    "Ctrl",
    "Shift",
    "Enter",
    "Esc",
}

# A cell's tooltip is excluded: it contains the file's raw value.
READ_ALL_TEXT = """() => [
    document.body.innerText,
    ...[...document.querySelectorAll("body :not(td)")].flatMap((element) =>
        ["aria-label", "title", "placeholder", "alt"].map((name) => element.getAttribute(name) ?? "")),
].join(" ")"""


@pytest.mark.parametrize(
    ("browser_languages", "language", "title"),
    [
        (["zh-CN"], "zh-Hans", "错误率"),
        (["zh"], "zh-Hans", "错误率"),
        (["zh-TW"], "zh-Hant", "錯誤率"),
        (["zh-HK", "en"], "zh-Hant", "錯誤率"),
        (["ja", "zh-SG", "en"], "zh-Hans", "错误率"),
        (["en-GB", "zh-CN"], "en", "Error rate"),
        (["fr-FR"], "en", "Error rate"),
    ],
)
def test_language_is_detected_from_browser(new_page, site_url, browser_languages, language, title):
    page = new_page(locale=browser_languages[0])
    page.add_init_script(f"Object.defineProperty(navigator, 'languages', {{ value: {browser_languages} }})")
    # The language is selected before the runtime loads, so its download is left pending.
    page.route("**/assets/*.bin", lambda route: None)
    page.goto(site_url, wait_until="domcontentloaded")
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", language)


def test_language_switch_translates_names_notes_errors_and_lessons(open_page):
    page = open_page("sample=movies&lang=en", locale="zh-TW")
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="How kNN decides").click()
    wait_until_idle(page)
    set_k(page, 6)
    open_file(page, "empty.csv", "")
    problem = page.locator(".banner.problem")
    texts_found = set()
    picker = "Language"
    for language, romance, fights, lesson in [
        ("zh-Hans", "爱情片", "打斗镜头", "从例子中学习"),
        ("zh-Hant", "愛情片", "打鬥鏡頭", "從例子中學習"),
        ("en", "Romance", "Fights", "Learn from examples"),
    ]:
        select_option(page, picker, language)
        picker = catalogue()["page.language"][language]
        expect(get_prediction(page)).to_contain_text(romance)
        expect(page.locator(".case-form")).to_contain_text(fights, ignore_case=True)
        expect(page.locator(".lesson")).to_contain_text(lesson)
        expect(page.locator("main")).to_contain_text(
            render(message("answer.tie_nearest", label=romance), language)
        )
        expect(get_error_rate(page)).to_have_text(
            render(message("model.k_too_large_to_test", parameter="k", k=6, largest=5), language)
        )
        texts_found.add(problem.inner_text())
    assert len(texts_found) == 3

    rows = "".join(f"{'oops' if n in (1234, 10001) else n % 97},{'AB'[n % 2]}\n" for n in range(1, 10002))
    open_file(page, "long.csv", f"x,kind\n{rows}")
    show_view(page, "data")
    expect(page.locator("[data-code='dataset.strays']").first).to_contain_text("1234, 10001")


def test_no_view_shows_english_in_chinese(open_page):
    page = open_page("sample=penguins&lang=zh-Hans")
    # A credit may name people and books in Latin script.
    catalogue_words = {
        word
        for texts in catalogue().values()
        for word in re.findall("[A-Za-z]+", re.sub("{.*?}", "", texts["zh-Hans"]))
    }
    for view in page.locator("nav [data-view]").evaluate_all("tabs => tabs.map(tab => tab.dataset.view)"):
        show_view(page, view)
        words = set(re.findall("[A-Za-z]{3,}", page.evaluate(READ_ALL_TEXT)))
        assert words - UNTRANSLATED_WORDS - catalogue_words == set(), view


def test_components_have_no_hardcoded_text(tmp_path):
    """Compiling turns JSX text into plain strings, and drops the comments."""
    sources = [path for path in WEB.glob("src/**/*.tsx") if "generated" not in path.parts]
    options = ["--tsconfig-raw={}", "--jsx=automatic", "--charset=utf8", "--minify-whitespace"]
    run_command(find_program("esbuild"), *sources, *options, f"--outdir={tmp_path}", "--log-level=warning")
    texts_found = set()
    for path in tmp_path.rglob("*.js"):
        compiled = path.read_text(encoding="utf-8")
        # A list of names that is mapped to elements isn't shown itself.
        compiled = re.sub(r'\[("\w+",?)+\]\.map', "", compiled)
        text_properties = r'(?:children|label"?|title|placeholder|alt):\[?"([^"]*)"'
        text_children = r'(?:\}\),"([^"]*)"[,\]]|"([^"]*)",jsxs?\()'
        prose = r'["`]([A-Z][a-z]+ [a-z][^"`]*|[^"`]*[\u4e00-\u9fff][^"`]*)["`]'
        texts_found.update(
            "".join(texts).strip()
            for texts in re.findall(f"{text_properties}|{text_children}|{prose}", compiled)
        )
    assert {
        text for text in texts_found - set(catalogue()) if re.search(r"[^\W\d]{3}|[\u4e00-\u9fff]", text)
    } == {"kNN Lab"}

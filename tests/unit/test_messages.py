"""Consistency of the message catalog, internally and with the source code that references it."""

import re
from pathlib import Path
from typing import get_args

from knncore.datasets.samples import SAMPLES
from knncore.messages import PLACEHOLDER, Language, catalogue
from tools.paths import ROOT

ENTRIES = catalogue()
AREAS = "|".join({code.partition(".")[0] for code in ENTRIES})
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("knncore/**/*.py", "tools/*.py", "web/src/**/*.ts", "web/src/**/*.tsx")
    for path in ROOT.glob(pattern)
    if "generated" not in path.parts
}
INTERPOLATION = r"\$?\{[^{}]*\}"
FILE_EXTENSIONS = ("py", "js", "json", "csv", "xlsx", "png", "toml", "html", "css")
CHINESE = re.compile("[\u4e00-\u9fff]")
# RPC operation names have the same form as message codes.
OPERATIONS = {
    f"{Path(path).stem}.{name}"
    for path, source in SOURCES.items()
    if path.startswith("knncore/app/handlers/")
    for name in re.findall(r"^def (\w+)", source, re.MULTILINE)
}


def find_codes(source):
    """Find the quoted message codes, literal or interpolated, as in f"answer.{flag}"."""
    # State paths of link fields and arguments of startswith are not message codes.
    source = re.sub(r'Field\("[\w-]+", "[\w.]+"|starts[Ww]ith\("[\w.]+"', "", source)
    matches = re.findall(rf"""(?:"|(?<![\w`] )`)((?:{AREAS})\.(?:\w|{INTERPOLATION})+)["`]""", source)
    return {code for code in matches if code.partition(".")[2] not in FILE_EXTENSIONS} - OPERATIONS


REFERENCED_CODES = {code: path for path, source in SOURCES.items() for code in find_codes(source)}
SOURCE_TOKENS = {
    token
    for source in SOURCES.values()
    for quoted, key in re.findall(r'"([\w-]+)"|(\w+):', source)
    for token in (quoted or key,)
}
TOKEN_PREFIXES = {prefix for source in SOURCES.values() for prefix in re.findall(r'f"(\w+_)\{', source)}
SOURCE_TOKENS |= {prefix + token for prefix in TOKEN_PREFIXES for token in SOURCE_TOKENS}


def find_matching_entries(code):
    """Find the entries that `code` matches. An interpolation matches only tokens that occur in the source."""
    pattern = re.compile(r"([\w-]+)".join(map(re.escape, re.split(INTERPOLATION, code))))
    return {
        entry
        for entry in ENTRIES
        if (match := pattern.fullmatch(entry)) and set(match.groups()) <= SOURCE_TOKENS
    }


def test_every_entry_has_every_language():
    languages = set(get_args(Language))
    assert [
        code for code, texts in ENTRIES.items() if set(texts) != languages or not all(texts.values())
    ] == []


def test_every_language_has_the_same_placeholders():
    def get_placeholder_names(text):
        return frozenset(
            name for name, singular, plural in PLACEHOLDER.findall(text) if not singular + plural
        )

    assert [
        code for code, texts in ENTRIES.items() if len({*map(get_placeholder_names, texts.values())}) > 1
    ] == []


def test_no_placeholder_is_malformed():
    literal_texts = {code: PLACEHOLDER.sub("", " ".join(texts.values())) for code, texts in ENTRIES.items()}
    assert [code for code, text in literal_texts.items() if re.search("[{}]", text)] == []


def test_no_chinese_entry_is_untranslated():
    untranslated = [
        code
        for code, texts in ENTRIES.items()
        for language in ("zh-Hans", "zh-Hant")
        if re.search("[a-z]{3} [a-z]{3}", PLACEHOLDER.sub("", texts[language]))
        and not CHINESE.search(texts[language])
    ]
    assert untranslated == []


def test_each_chinese_locale_uses_only_its_own_script():
    # Big5 has no simplified forms, and GB2312 no traditional ones.
    invalid_characters = [
        (code, character)
        for code, texts in ENTRIES.items()
        for language, encoding in (("zh-Hans", "gb2312"), ("zh-Hant", "cp950"))
        for character in CHINESE.findall(texts[language])
        if not character.encode(encoding, "ignore")
    ]
    assert invalid_characters == []


def test_every_code_in_the_source_exists():
    literal_codes = {code: path for code, path in REFERENCED_CODES.items() if "{" not in code}
    assert "page.error_rate" in literal_codes and "model.one_class" in literal_codes
    assert {code: path for code, path in literal_codes.items() if code not in ENTRIES} == {}


def test_every_sample_has_its_messages():
    expected = {f"samples.{name}{part}" for name in SAMPLES for part in ("", "_about", "_credit", "_case")}
    expected.update(*(sample.names.values() for sample in SAMPLES.values()))
    assert expected - set(ENTRIES) == set()


def test_no_entry_is_unused():
    used = {code for sample in SAMPLES.values() for code in sample.names.values()}
    assert set(ENTRIES) - used.union(*map(find_matching_entries, REFERENCED_CODES)) == set()


def test_page_never_names_a_command_line_option():
    replaced = re.findall(r'"([\w.]+)": "page\.', SOURCES["web/src/i18n/messages.ts"])
    reachable = {
        entry
        for path, source in SOURCES.items()
        if not path.startswith(("knncore/cli/", "tools/"))
        for code in find_codes(source)
        for entry in find_matching_entries(code)
        if not entry.startswith("cli.")
    }
    with_option = {
        code for code in reachable if re.search(r"(?<!\w)--[a-z]", " ".join(ENTRIES[code].values()))
    }
    assert with_option == set(replaced)

"""Notes and errors as a code plus values, and the catalogues that put them into words.

Each `<area>.toml` here holds entries such as `[too_few]` with `en`, `zh-Hans` and `zh-Hant` texts,
whose code is `<area>.too_few`. In a text, `{name}` is a value (a list is joined, a message is put
into words) and `{name|row|rows}` is the first word if the value is 1, or a list of one, else the second.
"""

import re
from functools import cache
from typing import Any, Literal, TypedDict

Language = Literal["en", "zh-Hans", "zh-Hant"]

PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}")


class Message(TypedDict):
    code: str
    values: dict[str, Any]


def message(code: str, /, **values: object) -> Message:
    """Values are plain data: text, Python numbers, messages, or lists of them."""
    return {"code": code, "values": values}


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """Every code's text in every language."""
    # The page has its own compiled copy, so the browser never pays for these imports.
    import tomllib
    from pathlib import Path

    return {
        f"{path.stem}.{name}": texts
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, texts in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def render(note: Message, language: Language = "en") -> str:
    def words(value: Any) -> str:
        if isinstance(value, dict):
            return render(message(value["code"], **value["values"]), language)
        if isinstance(value, list):
            return (", " if language == "en" else "、").join(map(words, value))
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    def fill(found: re.Match[str]) -> str:
        name, one, many = found.groups()
        value = note["values"][name]
        if one is None:
            return words(value)
        return one if (len(value) if isinstance(value, list) else value) == 1 else many

    return PLACEHOLDER.sub(fill, catalogue()[note["code"]][language])

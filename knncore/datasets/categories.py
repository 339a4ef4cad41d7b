"""Normalization of category text: which spellings denote the same category."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from knncore.io.number_format import EXACT_DIGITS, PLAIN_NUMBER

CategoryKey = str | float

BOOLEAN_VALUES = {"false": 0.0, "true": 1.0}
_CASELESS_CODES = ({"y", "n"}, {"t", "f"}, {"m", "f"})
# Not the sign in "A-" or "level -1", and not the separator in "1-2".
_SEPARATORS = r"(?<=[^\W\d_])(?:[ _-]+(?=[^\W\d_])|(?:[ _-]| - )(?=\d))|(?<=\d)[ _-]+(?=[^\W\d_])"


class SpellingRules(NamedTuple):
    merge_case: bool = True
    merge_spellings: bool = True
    """Whether to ignore spaces, hyphens and underscores, and to equate True with 1 and False with 0."""

    def get_key(self, text: str) -> CategoryKey:
        """A key that is equal for all spellings of one category."""
        text = " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).split())
        number = text.rpartition(",")[0] if text.endswith((",0", ",00")) else text
        # Long ids would collide as floats, and 1E5 may be a code.
        is_exact = "." in number or (number.lstrip("+-").isdigit() and len(number) <= EXACT_DIGITS)
        if is_exact and PLAIN_NUMBER.fullmatch(number):
            return float(number)
        if self.merge_spellings:
            if self.merge_case and text.casefold() in BOOLEAN_VALUES:
                return BOOLEAN_VALUES[text.casefold()]
            if not text.isalnum():
                text = re.sub(r"(?<=\d) ?[–-] ?(?=\d)", "-", re.sub(_SEPARATORS, "", text))
        return text.casefold() if self.merge_case else text


def is_case_significant(texts: Sequence[str]) -> bool:
    """Whether the non-missing `texts` are short codes such as Aa and AA, other than pairs such as Y and N."""
    if any(len(text) > 2 for text in texts):
        return False
    return not all(map(str.isdigit, texts)) and set(map(str.casefold, texts)) not in _CASELESS_CODES


def group_spellings(counts: Iterable[tuple[str, int]], rules: SpellingRules) -> list[list[str]]:
    """The spellings of each category, most frequent first, from (text, row count) pairs.

    The categories are in sort order.
    """
    totals: defaultdict[str, int] = defaultdict(int)
    for text, count in counts:
        totals[text] += count
    groups: dict[CategoryKey, list[str]] = {}
    for text in sorted(sorted(totals), key=totals.__getitem__, reverse=True):
        groups.setdefault(rules.get_key(text), []).append(text)
    if all(isinstance(key, float) for key in groups):
        return [groups[key] for key in sorted(groups)]
    return sorted(groups.values())

"""Recognition of ordered categories: rating scales in English and Chinese, and numeric bands."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from knncore.datasets.quantities import Quantity, find_unit_table, parse_quantity
from knncore.io.number_format import normalize_width

MAX_RECOGNIZED_LEVELS = 30
_MIN_LEVELS = 3
_SIMPLIFIED = str.maketrans(
    "滿對較點極確見從總經時爾爾優級難複簡單願贊無沒態輕嚴學專碩歡幾頻為這說當過於會強壞",
    "满对较点极确见从总经时尔尔优级难复简单愿赞无没态轻严学专硕欢几频为这说当过于会强坏",
)

# Each scale has one regular expression per level, in ascending order.
_SCALES = """
    very low|vlow|极低|很低|非常低 < low|低|低等|低级 < 较低|偏低 < med|medium|mid|middle|moderate|normal|average|中|中等|中级|一般|正常|适中 < 较高|偏高 < high|高|高等|高级 < very high|vhigh|极高|很高|非常高 < critical|extreme|urgent
    very poor|very bad|terrible|awful|unacceptable|很差|非常差|极差|不及格|不合格 < poor|bad|差|不好 < below average|较差 < fair|ok|okay|acceptable|satisfactory|及格|合格 < average|neutral|一般|中|中等|普通|尚可 < above average|较好 < good|好|良|良好 < very good|vgood|great|很好 < excellent|非常好|极好|优|优秀 < outstanding
    never|从不|从未|从来不|从来没有 < almost never|very rarely|几乎不 < rarely|seldom|很少 < occasionally|偶尔 < sometimes|有时|有时候 < often|frequently|经常|常常|时常 < usually|very often|most of the time|通常 < almost always < always|总是|一直
    never|从不 < yearly|annually|once a year|every year|每年 < quarterly|(a few|several) times a year < less than once a month < monthly|once a month|every month|每月|每月一次 < (a few|several) times a month < weekly|once a week|every week|每[周週](一次)? < (a few|several) times a week < daily|once a day|every ?day|每天|每日 < (a few|several) times a day
    not at all < several days < more than half the days < nearly every day
    l < m < h
    none|no|absent|normal|无|正常 < minimal|slight|轻微 < mild|light|轻|轻度 < moderate|中|中度 < severe|heavy|重|重度|严重 < very severe|critical|极重度
    xxs < xs|extra small|very small|tiny < s|small|小|小型 < m|med|medium|中|中型 < l|large|big|大|大型 < xl|extra large|very large|huge|特大 < xxl|2xl < xxxl|3xl
    beginner|novice|basic|初级 < intermediate|中级 < advanced|高级 < expert
    extremely easy < very easy|非常容易|很容易 < easy|容易|简单 < somewhat easy|比较容易 < medium|moderate|neutral|neither easy n?or difficult|neither difficult n?or easy|中等|一般|适中 < somewhat difficult|比较困难 < hard|difficult|难|困难 < very hard|very difficult|非常困难|很难 < extremely difficult
    much worse < worse|somewhat worse < same|about the same|no change < better|somewhat better < much better
    very negative < negative|负面|負面|消极 < neutral|中性|中立 < positive|正面|积极|積极 < very positive
    definitely not < probably not < maybe|not sure|might or might not < probably|probably yes < definitely|definitely yes
    not at all < a little|slightly < somewhat < moderately < quite a bit|a lot < very|very much < extremely
    1st|first < 2nd|second < 3rd|third < 4th|fourth < 5th|fifth
    primary|primary school|elementary|小学|小学及以下 < middle school|初中|国中|國中|初中及以下 < secondary|high school|高中|中专|高中及以下 < associate|college|大专|专科 < bachelors?|本科|大学|学士 < masters?|硕士|研究生|硕士及以上 < phd|doctorate|博士
"""  # noqa: E501
# {0} is the positive word and {1} its opposite.
_BIPOLAR_SCALES = """
    (extremely|completely|totally) {1}|not at all {0} < (strongly|very|highly) {1} < {1}|not {0}|not very {0} < (somewhat|tend to|fairly) {1} < slightly {1} < neutral|undecided|neither|neither {0} n?or {1}|neither {1} n?or {0} < slightly {0} < (somewhat|tend to|fairly) {0} < moderately {0} < {0} < (strongly|very|highly) {0} < (extremely|completely|totally) {0}
    (完全|极其|极){1} < (非常|十分|强烈){1} < 很{1} < {1} < (比较|较|有点|有些|基本){1}|不太{0} < 一般|中立|普通|不确定|没意见|无意见|不一定|尚可 < (有点|有些|基本|还算|還算){0} < (比较|较){0} < {0} < 很{0} < (非常|十分|强烈){0} < (完全|极其|极){0}
"""  # noqa: E501
_POLES = (
    "agree satisfied likely important happy useful interested comfortable confident helpful familiar "
    "effective concerned like 同意 满意 重要 符合 喜欢 赞成 赞同 愿意 可能 了解 认同 認同 支持"
)
_NON_ANSWERS = (
    "(i )?dont know|do not know|unknown|unsure|not sure|no opinion|no answer|not applicable"
    "|prefer not to (say|answer)|refused|不知道|不清楚|不适用|不適用|未知"
)
_UPPER_BOUND = r"(?:<=?|≤|under|below|less than|fewer than|up to|少于|小于|低于|不足|不到|未满) ?(.+)|(.+?) ?(?:(?:or|and) (?:less|fewer|under|below|younger)|[及或]?以[下内內])"  # noqa: E501
_LOWER_BOUND = r"(?:>=?|≥|over|above|more than|多于|大于|高于|超过) ?(.+)|(.+?) ?(?:(?:(?:or|and) )?(?:more|over|above|older|up|plus)|[及或]?以上)|(.+?)\+(.*)"  # noqa: E501
_RANGE = r"[(\[](.+), ?(.+)[)\]]|(.+?) ?(?:-|—|~|to|至|到) ?(.+)"


def infer_order(categories: Sequence[str]) -> list[str] | None:
    """`categories` in ascending order, without answers such as "Don't know". None if they have no order."""
    if not _MIN_LEVELS <= len(categories) <= MAX_RECOGNIZED_LEVELS:
        return None
    answers = [
        category for category in categories if not re.fullmatch(_NON_ANSWERS, _normalize_text(category))
    ]
    candidates = [{category: category for category in levels} for levels in (categories, answers)]
    candidates.append(dict(zip(answers, _strip_shared_words(answers), strict=True)))
    for index, texts in enumerate(candidates):
        is_new = len(texts) >= _MIN_LEVELS and texts not in candidates[:index]
        if is_new and (order := _order_by_scale(texts) or _order_bands(texts)):
            return order
    return None


def _strip_shared_words(texts: list[str]) -> list[str]:
    """Remove the words with which all `texts` start or end, as in "Low risk" and "High risk"."""
    words = [re.findall(r"[A-Za-z]+|\d+|.", text) for text in texts]
    start, stop = _count_shared_items(words), _count_shared_items([each[::-1] for each in words])
    return ["".join(each[start : len(each) - stop]) for each in words]


def _count_shared_items(lists: list[list[str]]) -> int:
    """The length of the longest common prefix that has no number."""
    columns = zip(*lists, strict=False)
    return len(list(takewhile(lambda items: len(set(items)) == 1 and not items[0].isdigit(), columns)))


def sort_naturally(categories: Sequence[str]) -> list[str]:
    """Sort alphabetically, with runs of digits compared as numbers. Sorted numbers keep their order."""
    if all(parse_quantity(category) for category in categories):
        return sorted(categories, key=lambda category: parse_quantity(category) or Quantity(0))
    return sorted(categories, key=lambda text: re.sub(r"\d+", lambda run: run[0].zfill(20), text.casefold()))


def _normalize_text(text: str) -> str:
    text = normalize_width(text).casefold().translate(_SIMPLIFIED).replace("'", "")
    # Survey tools number their levels: "1 - Strongly disagree", "Agree (4)".
    text = re.sub(r"^\d+ ?[-.=:、] ?(?=\D)| ?\(\d+\)$", "", text)
    text = " ".join(re.sub("[_-]", " ", text).split())
    return re.sub(r"^(\w+) (strongly|somewhat|slightly|completely)$", r"\2 \1", text)


def _order_by_scale(texts: dict[str, str]) -> list[str] | None:
    """`texts` maps each category to the part of it to match."""
    texts = {category: _normalize_text(text) for category, text in texts.items()}
    joined = " ".join(texts.values())
    scales = _SCALES.strip().splitlines()
    for pole in filter(joined.__contains__, _POLES.split()):
        opposite = f"(?:(?:dis|un|in){pole})" if pole.isascii() else f"(?:不{pole}|反对)"
        scales += _BIPOLAR_SCALES.format(pole, opposite).strip().splitlines()
    # A scale that lacks the start of a text can't match, and so needn't be compiled.
    prefixes = {text[: 2 if text.isascii() else 1] for text in texts.values()}
    for scale in (scale for scale in scales if all(prefix in scale for prefix in prefixes)):
        levels = scale.strip().split(" < ")
        # One test against the whole scale avoids compiling the levels of scales that don't apply.
        if all(re.fullmatch("|".join(levels), text) for text in texts.values()):
            ranks = {
                next(rank for rank, level in enumerate(levels) if re.fullmatch(level, text)): category
                for category, text in texts.items()
            }
            if len(ranks) == len(texts):
                return [ranks[rank] for rank in sorted(ranks)]
    return None


def _order_bands(texts: dict[str, str]) -> list[str] | None:
    """Order bands such as "Under 18", "18-24" and "65+", if they don't overlap."""
    bounds = {}
    for category, text in texts.items():
        if not (band := _parse_band(text)):
            return None
        bounds[category] = band
    table = find_unit_table(bound.unit for band in bounds.values() for bound in band)
    intervals = {
        category: (low.value * table.get(low.unit, 1), high.value * table.get(high.unit, 1))
        for category, (low, high) in bounds.items()
    }
    # The upper bound comes first, so that "0" precedes "Under 5".
    order = sorted(intervals, key=lambda category: intervals[category][::-1])
    edges = [edge for category in order for edge in intervals[category] if math.isfinite(edge)]
    has_band = any(low < high for low, high in intervals.values())
    return order if has_band and all(low <= high for low, high in pairwise(edges)) else None


def _parse_band(text: str) -> tuple[Quantity, Quantity] | None:
    text = normalize_width(text).translate(_SIMPLIFIED).strip()
    if text.casefold() in ("none", "never", "无"):
        return Quantity(0), Quantity(0)
    for pattern, limit in ((_UPPER_BOUND, -math.inf), (_LOWER_BOUND, math.inf)):
        match = re.fullmatch(pattern, text, re.IGNORECASE)
        if match and (bound := parse_quantity("".join(match.groups("")).strip())):
            return (Quantity(limit), bound) if limit < 0 else (bound, Quantity(limit))
    if match := re.fullmatch(_RANGE, text):
        low, high = (parse_quantity(part.strip()) for part in match.groups() if part)
        if not low or not high:
            return None
        # The unit of "10-20K" applies to both bounds, but not that of "500-1K".
        return low._replace(unit=low.unit or (high.unit if low.value <= high.value else "")), high
    quantity = parse_quantity(text)
    return quantity and (quantity, quantity)

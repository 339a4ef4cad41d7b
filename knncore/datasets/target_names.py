"""The evidence that a column's heading gives for or against its being the target.

Every function takes a name as `ColumnInference.name` normalizes it.
"""

import re

# In order of priority. These apply whatever the column holds.
_EXPLICIT_NAMES = ("label", "target", "标签", "標籤")
# In order of priority.
_TARGET_NAMES = """
    survived outcome diagnosis classes labels 类别 類別 分类 分類 species churn attrition
    是否违约 是否違約 是否流失 y variety quality result 结果 結果 种类 種類 品种 品種 目标 目標
""".split()  # noqa: SIM905
NUMERIC_TARGET_NAMES = frozenset(["y", "outcome", "result", "结果", "結果", "目标", "目標"])
"""The names that also denote a continuous target."""
AMBIGUOUS_NAMES = frozenset(["category", "genre", "type", "类型", "類型"])
"""These name a feature as often as a target: a product's category, a payment's type."""

_TARGET_SUFFIX = re.compile(
    r" (label|target)$|.(标签|標籤|类别|類別|目标值|目標值)$|^target (variable|value)$"
)
_CLASS_NAME = re.compile(
    r"\b(class(es)?|labels?|digit|letter|category|cluster|species|type|group|code)( (id|no|number|index))?$"
    r"|类别|類別|分类|分類|标签|標籤|类型|類型|种类|種類|数字|數字"
)
_EVENT = re.compile(
    r"\b(churn(ed)?|default(ed|er)?|attrition|attrited|fraud(ulent)?|exited|purchased?|bought|clicked|converted"
    r"|subscribed|approved|accepted|admit(ted)?|readmitted|hired|spam|died|death|survived|bankrupt(cy)?|cancell?ed)\b"
    r"|购买|購買|违约|違約|流失|离职|離職|欺诈|詐欺|录取|錄取|患病|诊断|診斷"
)
# A past event, or a number of events, is a feature.
_HISTORY = re.compile(
    r"\b(prev(ious(ly)?)?|prior|past|last|history|hist|ever|before|on file|num(ber)?"
    r"|count|times|reason|category|type)\b"
    r"|历史|歷史|曾|过往|過往|次数|次數|原因"
)
_OUTCOME = re.compile(
    r"\b(response|pass(ed)?|fail(ed|ure)|defect(s|ive)|risk|decision|result|status|deposit|disease|diabetes"
    r"|stroke|cancer|survival|outcome|diagnosis|satisfaction|satisfied|rating|grade|stars)\b"
    r"|通过|通過|及格|合格|风险|風險|满意|滿意|等级|等級|评级|評級|评分|評分|结果|結果"
)
_AMOUNT = re.compile(
    r"\b(price|sales|revenue|profit|cost|charges|salary|wage|rent|value|medv|mpg|yield|strength|demand|score"
    r"|performance|rings|tip|response)\b"
    r"|价|價|销量|銷量|销售额|銷售額|利润|利潤|工资|工資|薪|费用|費用|租金|产量|產量|成绩|成績|得分|分数|分數"
)
_ATTRIBUTE = re.compile(
    r"\b(sex|gender|age|year|month|day|weekday|hour|season|quarter|region|city|state|country)$"
    r"|性别|性別|年龄|年齡|年份|月份|地区|地區|城市|省份"
)


def get_explicit_rank(name: str) -> int | None:
    """The priority, 0 being the highest, of a name that can mean only the target."""
    return _EXPLICIT_NAMES.index(name) if name in _EXPLICIT_NAMES else None


def get_conventional_rank(name: str) -> int | None:
    """The priority, 0 being the highest, of a name that usually means the target."""
    if name in _TARGET_NAMES:
        return _TARGET_NAMES.index(name)
    return len(_TARGET_NAMES) if _TARGET_SUFFIX.search(name) else None


def is_class_name(name: str) -> bool:
    """Whether whole numbers under this name are class codes."""
    return bool(_CLASS_NAME.search(name))


def is_event_name(name: str) -> bool:
    """Such as "default" or "is fraud", which indicate the target in any position."""
    return bool(_EVENT.search(name)) and not _HISTORY.search(name)


def is_outcome_name(name: str) -> bool:
    """Such as "rating" or "diabetes", which indicate the target only in the last column."""
    return bool(_OUTCOME.search(name)) or is_event_name(name)


def is_amount_name(name: str) -> bool:
    """Such as "price": a quantity that is often predicted."""
    return bool(_AMOUNT.search(name))


def is_attribute_name(name: str) -> bool:
    """Such as "sex" or "year": known for every case, and so seldom predicted."""
    return bool(_ATTRIBUTE.search(name))

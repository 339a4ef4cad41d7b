"""Inference of the group column: a repeating id of the subjects that the rows belong to."""

import re

from knncore.datasets.column_inference import ColumnInference

MIN_GROUP_COUNT = 5
_MIN_REPEATED_SHARE = 0.02
_MIN_GENERIC_REPEATED_SHARE = 1 / 3
_MAX_TYPE_COUNT = 20

_PERSONS = "patient|participant|respondent|volunteer|speaker|user|person|individual|writer|signer|subj"
# Without a word such as "id", these also name a type: a school subject, a kind of device.
_TYPES = "subject|customer|client|device|student|employee|player|driver|animal|machine|sensor|donor|author"
# These identify a subject only with a word such as "id".
_OTHERS = (
    "cust|pat|pt|member|account|household|family|child|pupil|worker|visitor|borrower|athlete|doctor|rater"
    "|mouse|rat|cow|bird|tree|specimen|lesion|vehicle|engine|unit|meter|station|session|recording|group"
)
_ID_WORDS = "id|uuid|guid|identifier|key|no|nr|nbr|num|number|code|#"
_CHINESE_SUBJECTS = (
    "患者|病人|病患|受试者|受試者|被试|被試|受测者|受測者|参与者|參與者|受访者|受訪者|用户|用戶|使用者"
    "|客户|客戶|顾客|顧客|会员|會員|学生|學生|员工|員工|设备|設備|装置|裝置|机器|機器|说话人|說話人"
)
_ID_NAME = re.compile(
    rf"(?<![a-z])({_PERSONS}|{_TYPES}|{_OTHERS}) ?({_ID_WORDS})$|^id (of )?({_PERSONS}|{_TYPES}|{_OTHERS})$"
    rf"|^({_PERSONS}|{_TYPES}) ?name$|^(pid|uid|mrn|usubjid|subjid)$"
    rf"|({_CHINESE_SUBJECTS}) ?(id|[编編代]?[号號码碼]|序[号號]|姓名|名[称稱]?)$"
    r"|^(学号|學號|工号|工號|病历号|病歷號|住院[号號])$"
)
_PERSON_NAME = re.compile(rf"({_PERSONS})")
_TYPE_NAME = re.compile(rf"({_TYPES}|{_CHINESE_SUBJECTS})")
_GENERIC_NAMES = ("id", "编号", "編號")


def find_group_columns(columns: list[ColumnInference]) -> list[ColumnInference]:
    """The columns that could be the group, those named for a subject first."""
    named = [
        column for column in columns if _has_subject_name(column) and _repeats(column, _MIN_REPEATED_SHARE)
    ]
    generic = [column for column in columns if column.name in _GENERIC_NAMES]
    return named + [column for column in generic if _repeats(column, _MIN_GENERIC_REPEATED_SHARE)]


def has_subject_id_name(column: ColumnInference) -> bool:
    """Such as "patient id", as opposed to a bare "speaker", which may be the class to recognize."""
    return bool(_ID_NAME.search(column.name)) or column.name in _GENERIC_NAMES


def _has_subject_name(column: ColumnInference) -> bool:
    if not column.name or column.kind_reason == "dates":
        return False
    if _ID_NAME.search(column.name) or _PERSON_NAME.fullmatch(column.name):
        return True
    return bool(_TYPE_NAME.fullmatch(column.name)) and (
        column.distinct_count > _MAX_TYPE_COUNT
        or all(re.search(r"\d", text) for text in column.stats.sample_values)
    )


def _repeats(column: ColumnInference, min_share: float) -> bool:
    """Whether at least `min_share` of the non-missing cells repeat an earlier one."""
    if column.kind == "number" and not column.stats.numbers.is_integer:
        return False
    group_count = len(column.value_counts)
    return group_count >= MIN_GROUP_COUNT and column.count - group_count >= min_share * column.count

"""A link's fragment: `v=2&sample=dating&k=7&lang=en&check=…`.

The checksum comes last and is required with a version, so any truncation is detected.
A fragment with neither was typed by hand, and is read as the current version.
"""

import re
import zlib
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from knncore.errors import InputError
from knncore.experiment.config import InputFile
from knncore.serialization.field_types import FieldType, ListField, PatternField, split_pair, to_unique_dict
from knncore.serialization.migrations import migrate_snapshot
from knncore.serialization.schema import FIELDS, NAME_FIELD, VERSION, abbreviate_value, create_range_error
from knncore.serialization.snapshot import PREFIXES, Snapshot
from knncore.utils.compression import compress_to_text, decompress_text

MAX_LENGTH = 1_000_000
"""About the longest URL that Firefox accepts."""
MAX_DATA_BYTES = 10 * 2**20

_TRAILING_PUNCTUATION = ".,;!?)]>'\"”’。，；！？）】」 "

_LINK_FIELDS: dict[str, FieldType] = {
    "without": ListField(PatternField("file|case|edits|values|split|positive|second"), 7),
    "fits": PatternField("[nct-]+"),
}


@dataclass
class Link:
    snapshot: Snapshot
    without: list[str] = field(default_factory=list)
    """The user's own data that is omitted: any of file, case, edits, values and second."""
    fits: str = ""
    """The kinds of the columns in the omitted file, one letter each."""
    version: int = VERSION
    """The version that it was read from."""


def format_fragment(link: Link) -> str:
    values = link.snapshot.values
    pairs = {"v": str(VERSION)}
    for key, field_type in _LINK_FIELDS.items():
        pairs |= {key: field_type.serialize(value)} if (value := getattr(link, key)) else {}
    for key, known in FIELDS.items():
        if key in values and (key, values[key]) != ("view", "explore"):
            pairs[key] = known.field_type.serialize(values[key])
    for slot, file in link.snapshot.files.items():
        if len(file.content) > MAX_DATA_BYTES:
            raise InputError("share.too_much_for_a_link")
        pairs |= {
            f"{PREFIXES[slot]}name": NAME_FIELD.serialize(file.name),
            f"{PREFIXES[slot]}data": compress_to_text(file.content),
        }
    body = "&".join(f"{key}={text}" for key, text in pairs.items())
    return quote(f"{body}&check={_compute_checksum(body)}", safe="&=,:;", errors="replace")


def _compute_checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode(errors='replace')):08x}"


def may_contain_data(fragment: str) -> bool:
    """Whether any of a user's own data may be in it, even if it is too damaged to read."""
    text = unquote(fragment)
    is_of_own_file = text.startswith("v=") and not re.search("&(sample|without)=", text)
    pattern = "name=|data=|second-sheet=" + "|sheet=|case=|edits=" * is_of_own_file
    return bool(re.search(pattern, text))


def parse_fragment(fragment: str) -> Link:
    if len(fragment) > MAX_LENGTH:
        raise InputError("share.link_too_long", limit=MAX_LENGTH)
    try:
        version, body = _verify_fragment(_strip_punctuation(unquote(fragment)))
        pairs = to_unique_dict(split_pair(part, "=") for part in body.split("&") if part)
        files = {
            slot: InputFile(
                NAME_FIELD.parse(pairs.pop(f"{prefix}name")),
                decompress_text(pairs.pop(f"{prefix}data"), MAX_DATA_BYTES),
            )
            for slot, prefix in PREFIXES.items()
            if f"{prefix}data" in pairs
        }
    except InputError:
        raise
    except ValueError, KeyError:
        raise InputError("share.link_unreadable") from None
    link = Link(Snapshot({}, files))
    for key, text in pairs.items():
        if key not in FIELDS and key not in _LINK_FIELDS:
            raise InputError("share.unknown_field", field=abbreviate_value(key))
        field_type = FIELDS[key].field_type if key in FIELDS else _LINK_FIELDS[key]
        try:
            value = field_type.parse(text)
        except ValueError, KeyError:
            raise create_range_error(key, text) from None
        if not field_type.is_valid(value):
            raise create_range_error(key, text)
        if key in FIELDS:
            link.snapshot.values[key] = value
        else:
            setattr(link, key, value)
    link.version = version
    migrate_snapshot(link.snapshot, version)
    return link


def _strip_punctuation(text: str) -> str:
    """Remove the end of the sentence around a link, which mail and chat clients often include."""
    stripped = text.rstrip(_TRAILING_PUNCTUATION)
    # In a link without a checksum, a bracket may close one in the last value, such as "as:A (old)".
    n_unclosed = 0 if "&check=" in text else max(0, stripped.count("(") - stripped.count(")"))
    return stripped + ")" * min(n_unclosed, text[len(stripped) :].count(")"))


def _verify_fragment(text: str) -> tuple[int, str]:
    """The version, and the fields between it and the checksum."""
    if not re.search("(^|&)(v(=|&|$)|check=)", text):
        return VERSION, text
    version = re.match("v=([0-9]{1,9})(&|$)", text)
    if version and int(version[1]) > VERSION:
        raise InputError("share.link_newer", version=int(version[1]), known=VERSION)
    body, _, check = text.rpartition("&check=")
    if len(check) < len(_compute_checksum("")) or not body:
        raise InputError("share.link_cut")
    if not version or int(version[1]) < 1 or check != _compute_checksum(body):
        raise InputError("share.link_changed")
    return int(version[1]), body[version.end() :]

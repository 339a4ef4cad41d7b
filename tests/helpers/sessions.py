"""Builders for the sessions and configurations that operations take, and accessors for their replies."""

import csv

import pytest

from knncore.app.session import Session
from knncore.errors import InputError


def create_sample_config(name, edits=(), **settings):
    source = {"sample": name, "edits": list(edits)} if edits else {"sample": name}
    return {"source": source, "settings": settings}


def open_sample(name, edits=(), **settings):
    """Return (session, config) for a built-in sample."""
    return Session(), create_sample_config(name, edits, **settings)


def store_file(session, name, content):
    """Store `content` (text or bytes) in `session`. Returns the file for a source."""
    session.file_contents[name] = content.encode() if isinstance(content, str) else content
    return session.get_file(name, name)


def open_csv(content, second=None, columns=None, **settings):
    """Return (session, config) for `content` as a.csv and, if given, `second` as b.csv."""
    session = Session()
    config = {"source": {"file": store_file(session, "a.csv", content)}, "settings": settings}
    if columns:
        config["source"]["columns"] = columns
    if second:
        config["second"] = {"file": store_file(session, "b.csv", second)}
    return session, config


def open_numeric_csv(content, second=None, **settings):
    """As `open_csv`, with column 1 declared a numeric feature: in a tiny file it can look like an id."""
    return open_csv(content, second, {"1": {"kind": "number", "role": "feature"}}, **settings)


def format_csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def get_note_codes(result):
    return [note["code"] for note in result["notes"]]


def catch_input_error(function, *arguments):
    """Return the `InputError` that `function(*arguments)` must raise."""
    with pytest.raises(InputError) as error:
        function(*arguments)
    return error.value


def parse_csv(data):
    """The rows of an exported CSV file, header first."""
    return list(csv.reader(data.decode("utf-8-sig").splitlines()))

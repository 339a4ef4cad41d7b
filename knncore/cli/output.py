"""A command's report, as JSON or as text, and its progress bar."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from knncore import progress
from knncore.experiment.bias_warnings import EvaluationWarning
from knncore.messages import Language, Message, message, render
from knncore.utils.formatting import Section, format_cell, format_sections

_BAR_WIDTH = 30
_BAR_DELAY_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


@dataclass(frozen=True)
class Report:
    fields: Mapping[str, object]
    """For `--json`."""
    sections: Sequence[Section]
    """For people."""
    notes: Sequence[Message]
    warnings: Sequence[EvaluationWarning] | None = None
    """The sections include them, and in JSON so do the notes."""

    def format_json(self, language: Language) -> str:
        warnings = self._list_warnings()
        messages = {"notes": [*self.notes, *(each for each in warnings if each not in self.notes)]}
        if self.warnings is not None:
            messages["warnings"] = warnings
        rendered = {
            key: [{**note, "text": render(note, language)} for note in notes]
            for key, notes in messages.items()
        }
        return json.dumps({**self.fields, **rendered}, ensure_ascii=False, allow_nan=False)

    def format_text(self, language: Language) -> str:
        printed = [*self.sections, *self._list_warnings()]
        notes = (message("cli.note", note=note) for note in self.notes if note not in printed)
        footer = "\n".join(format_cell(note, language) for note in notes)
        return "\n\n".join(filter(None, [format_sections(self.sections, language), footer]))

    def _list_warnings(self) -> list[Message]:
        return [warning["message"] for warning in self.warnings or ()]


@contextmanager
def show_progress_bar(stream: TextIO) -> Iterator[None]:
    """Draw a bar on a terminal after a delay, and erase it afterwards."""
    if not stream.isatty():
        yield
        return
    next_draw_time, line = time.monotonic() + _BAR_DELAY_SECONDS, ""

    def draw(fraction: float) -> None:
        nonlocal next_draw_time, line
        if time.monotonic() >= next_draw_time:
            next_draw_time = time.monotonic() + _REDRAW_SECONDS
            line = f"[{'#' * int(fraction * _BAR_WIDTH):<{_BAR_WIDTH}}] {fraction:4.0%}"
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        with progress.observe_progress(draw):
            yield
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=stream, flush=True)

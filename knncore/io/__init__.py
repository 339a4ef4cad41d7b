"""File bytes to a `Table`, and back."""

from knncore.io.limits import MAX_BYTES
from knncore.io.reader import load_bytes, read_table, read_text
from knncore.io.table import Table

__all__ = ["MAX_BYTES", "Table", "load_bytes", "read_table", "read_text"]

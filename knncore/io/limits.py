"""Size limits for input, determined by the browser's memory."""

from knncore.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_CELLS = 50_000_000
MAX_COLUMNS = 50_000
MAX_DIRECTORY_FILES = 200_000

# Text grows when it is recoded as UTF-8, and without bound when a workbook repeats a shared string.
_MAX_TEXT_BYTES = 2 * MAX_BYTES


def check_file_size(size: int, name: str, code: str = "tables.too_large") -> None:
    if size > MAX_BYTES:
        raise InputError(code, name=name, limit=MAX_BYTES >> 20)


def check_cells(cell_count: int, text_bytes: int = 0) -> None:
    if cell_count > MAX_CELLS:
        raise create_cell_limit_error()
    if text_bytes > _MAX_TEXT_BYTES:
        raise InputError("tables.too_much_text", limit=_MAX_TEXT_BYTES >> 20)


def create_cell_limit_error() -> InputError:
    return InputError("tables.too_many_cells", limit=f"{MAX_CELLS:,}")


def check_shape(n_rows: int, n_columns: int) -> None:
    check_cells(n_rows * n_columns)
    if n_columns > MAX_COLUMNS:
        raise InputError("tables.too_many_columns", count=n_columns, limit=MAX_COLUMNS)

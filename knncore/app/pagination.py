"""Long lists are sent one page at a time."""

from typing import TypedDict

_PAGE_SIZE = 10


class Paging(TypedDict):
    page: int
    pages: int
    total: int


def paginate_rows(page: int, total: int) -> tuple[slice, Paging]:
    """The 1-based `page` of `total` rows. It is clamped, since a list can shrink while it is open."""
    pages = max(1, -(-total // _PAGE_SIZE))
    page = min(max(page, 1), pages)
    rows = slice((page - 1) * _PAGE_SIZE, min(page * _PAGE_SIZE, total))
    return rows, {"page": page, "pages": pages, "total": total}

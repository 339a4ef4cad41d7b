"""A dropped directory, which is opened as a zip of its data files.

`io.archive` is imported on first use, which keeps `zipfile` out of the start-up download.
"""

from itertools import accumulate

from knncore.app.session import Session


def select_paths(session: Session, name: str, paths: list[str]) -> list[str]:
    """The files that the page has to read. It reads no others."""
    from knncore.io.archive import select_directory_paths

    return select_directory_paths(paths, name)


def pack_directory(session: Session, paths: list[str], sizes: list[int], payload: bytes) -> bytes:
    """`payload` is the concatenated contents of `paths`."""
    from knncore.io.archive import pack_files

    ranges = zip(paths, sizes, accumulate(sizes), strict=True)
    return pack_files((path, payload[end - size : end]) for path, size, end in ranges)

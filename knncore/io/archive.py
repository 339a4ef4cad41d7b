"""gzip files, zip archives and directories: unpacking within the size limit, and selection of members."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from knncore.errors import InputError
from knncore.io import limits
from knncore.io.bitmaps import is_bitmap_path
from knncore.io.text import decode_text
from knncore.progress import track_items
from knncore.utils.truncation import truncate_list

_NON_DATA_PATTERN = r"""(?ix)
    (?:^|/) (?: \.(?!\.?/) | ~\$ | __MACOSX/ | (?:thumbs\.db|desktop\.ini|index)$ )  # System files
    | (?:^|/) (?:read.?me|licen[cs]e|copying|citation|说明|說明) (?:\.txt)?$
    | \.(?:md|rst|names|info|pdf|docx?|html?|xml|json|ya?ml|png|jpe?g|gif|svg|py|ipynb|r)$
"""
_TABLE_PATTERN = r"(?i)\.(?:csv|tsv|tab|data|arff|libsvm|svm|xls[xmb]?|ods)(?:\.gz)?$"
_ENCRYPTED_FLAG, _UTF_8_FLAG = 0x1, 0x800


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError:
        raise InputError("tables.broken_archive", name=name) from None


def decompress_gzip(data: bytes, name: str) -> bytes:
    import gzip

    with _translate_errors(name), gzip.open(io.BytesIO(data)) as file:
        content = file.read(limits.MAX_BYTES + 1)
    limits.check_file_size(len(content), name, "tables.archive_too_large")
    return content


def is_workbook_zip(data: bytes, name: str) -> bool:
    with _translate_errors(name):
        if not zipfile.is_zipfile(io.BytesIO(data)):
            # A truncated zip has no directory, but still starts with its first member's path.
            return data[30:].startswith((b"[Content_Types]", b"_rels/", b"docProps/", b"xl/", b"mimetype"))
        paths = {path.lower().replace("\\", "/") for path in zipfile.ZipFile(io.BytesIO(data)).namelist()}
    if "content.xml" in paths or any(path.startswith("xl/") for path in paths):
        return True
    if "[content_types].xml" in paths:  # Another Office format, such as docx.
        raise InputError("tables.document", name=name)
    return False


def extract_zip(data: bytes, name: str) -> dict[str, bytes]:
    """The contents of the members that `select_data_paths` selects, by path."""
    with _translate_errors(name):
        archive = zipfile.ZipFile(io.BytesIO(data))
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
        entries = dict(zip(_decode_paths(files, name), files, strict=True))
        paths = select_data_paths(list(entries), name)
        if any(entries[path].flag_bits & _ENCRYPTED_FLAG for path in paths):
            raise InputError("tables.password", name=name)
        limits.check_file_size(
            sum(entries[path].file_size for path in paths), name, "tables.archive_too_large"
        )
        return {path: _read_member(archive, entries[path]) for path in track_items(paths)}


def _read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        # Without a size, zipfile inflates up to 1 GB before it compares with the declared size.
        return file.read(entry.file_size + 1)


def _decode_paths(entries: Sequence[zipfile.ZipInfo], name: str) -> list[str]:
    """Windows and macOS store paths in their own encodings, which zipfile decodes as cp437."""
    paths = [entry.filename for entry in entries]
    if not any(entry.flag_bits & _UTF_8_FLAG for entry in entries) and not all(map(str.isascii, paths)):
        encoded = b"\n".join(entry.orig_filename.encode("cp437") for entry in entries)
        paths = decode_text(encoded, name, None)[0].split("\n")
    return [path.replace("\\", "/") for path in paths]


def select_data_paths(paths: Sequence[str], name: str) -> list[str]:
    """The paths that hold the data: a set of text bitmaps, or one table. Raises if there is neither."""
    paths = [path for path in paths if not re.search(_NON_DATA_PATTERN, path)]
    tables = [path for path in paths if re.search(_TABLE_PATTERN, path)]
    bitmaps = list(filter(is_bitmap_path, paths))
    if len(bitmaps) > max(1, len(paths) / 2):
        return bitmaps
    if len(tables := tables or paths) > 1:
        raise create_several_tables_error(tables, name)
    if not tables:
        raise InputError("tables.no_table_inside", name=name)
    return tables


def create_several_tables_error(paths: Sequence[str], name: str) -> InputError:
    return InputError("tables.several_tables", name=name, files=truncate_list(sorted(paths)))


def pack_directory(directory: Path) -> bytes:
    """A zip of the directory's data files. Other files are never read, so no project can include them."""
    name, paths = directory.resolve().name, []
    for parent, subdirectories, file_names in directory.walk():
        subdirectories[:] = [child for child in subdirectories if not child.startswith(".")]
        paths += [(parent / child).relative_to(directory).as_posix() for child in file_names]
        _check_file_count(len(paths), name)
    paths = select_directory_paths([path for path in paths if (directory / path).is_file()], name)
    limits.check_file_size(sum((directory / path).stat().st_size for path in paths), name)
    return pack_files((path, (directory / path).read_bytes()) for path in paths)


def select_directory_paths(paths: Sequence[str], name: str) -> list[str]:
    _check_file_count(len(paths), name)
    return select_data_paths(sorted(paths), name)


def _check_file_count(count: int, name: str) -> None:
    if count > limits.MAX_DIRECTORY_FILES:
        raise InputError("tables.too_many_files", name=name, limit=f"{limits.MAX_DIRECTORY_FILES:,}")


def pack_files(files: Iterable[tuple[str, bytes]]) -> bytes:
    """An uncompressed zip of (path, content) pairs."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files:
            # A bare ZipInfo has a fixed timestamp, so equal contents give equal bytes.
            archive.writestr(zipfile.ZipInfo(path), content)
    return buffer.getvalue()

"""Bytes as text, for a link or a project: zlib, then URL-safe base64 without padding."""

import base64
import zlib

from knncore.errors import InputError
from knncore.progress import track_blocks

_BLOCK_BYTES = 2**20


def compress_to_text(data: bytes) -> str:
    # Links need the smallest size, and large projects the fastest compression.
    compressor = zlib.compressobj(9 if len(data) < _BLOCK_BYTES else 1)
    pieces = [compressor.compress(data[part]) for part in track_blocks(len(data), _BLOCK_BYTES)]
    return base64.urlsafe_b64encode(b"".join([*pieces, compressor.flush()])).decode().rstrip("=")


def decompress_text(text: str, limit: int) -> bytes:
    """Raises ValueError if the text is damaged. Never decompresses more than `limit` bytes and one."""
    decompressor = zlib.decompressobj()
    try:
        compressed = base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
        data = decompressor.decompress(compressed, limit + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    if len(data) > limit:
        raise InputError("share.unpacks_too_large", limit=limit >> 20)
    if not decompressor.eof or decompressor.unused_data:
        raise ValueError("the zlib stream is truncated or has trailing data")
    return data

"""Gzip a file in place with libdeflate, whose output is about 4% smaller than zlib's."""

import sys
from pathlib import Path

import deflate

COMPRESSION_LEVEL = 12

if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_bytes(deflate.gzip_compress(path.read_bytes(), COMPRESSION_LEVEL))

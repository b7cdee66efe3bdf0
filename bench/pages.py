"""The seals and frames of index.db, by docs/dev/index-format.md and without refscope's own code."""

from __future__ import annotations

import ctypes
import struct
from pathlib import Path

PAGE_BYTES = 16384
SEAL_AT = PAGE_BYTES - 8
RUN_PAGE = 1
LARGEST_FRAME = 1 << 24

xxhash = ctypes.CDLL("libxxhash.so.0")
xxhash.XXH3_64bits.restype = ctypes.c_uint64
zstd = ctypes.CDLL("libzstd.so.1")
zstd.ZSTD_compress.restype = zstd.ZSTD_decompress.restype = ctypes.c_ssize_t


def hash_of(data: bytes) -> int:
    return int(xxhash.XXH3_64bits(data, ctypes.c_size_t(len(data))))


def chain(first: int, second: int) -> int:
    return hash_of(struct.pack("<QQ", first, second))


def seal(path: Path) -> None:
    """Makes every seal and the checksum fit the bytes as they are now."""
    content = bytearray(path.read_bytes())

    def seal_page(number: int) -> int:
        start = number * PAGE_BYTES
        mark = chain(number, hash_of(bytes(content[start : start + SEAL_AT])))
        struct.pack_into("<Q", content, start + SEAL_AT, mark)
        return mark

    checksum = 0
    for number in range(len(content) // PAGE_BYTES):
        if number != RUN_PAGE:
            checksum = chain(checksum, seal_page(number))
    struct.pack_into("<Q", content, RUN_PAGE * PAGE_BYTES + SEAL_AT - 8, checksum)
    seal_page(RUN_PAGE)
    path.write_bytes(content)


def unpack(frame: bytes) -> bytes | None:
    """None for what is not a zstd frame."""
    out = ctypes.create_string_buffer(LARGEST_FRAME)
    size = zstd.ZSTD_decompress(out, ctypes.c_size_t(len(out)), frame, ctypes.c_size_t(len(frame)))
    return ctypes.string_at(out, size) if size > 0 else None


def pack(data: bytes) -> bytes:
    out = ctypes.create_string_buffer(2 * len(data) + 100)
    size = zstd.ZSTD_compress(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), 1)
    return ctypes.string_at(out, size)

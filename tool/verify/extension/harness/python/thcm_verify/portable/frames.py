"""A recording's file: frames that are each checked alone, so that damage costs only its own."""

import json
import mmap
import struct
import zlib
from typing import Any, Dict, Iterator, Optional, Tuple

#: Its last character is the format's version.
MAGIC = b"\nthc-migrate recording 1"
#: The sizes of the JSON and of the storages, and a checksum of both.
HEAD = struct.Struct("<QQI")


def append(path: str, fields: Dict[str, Any], data: bytes = b"") -> None:
    text = json.dumps(fields).encode()
    head = HEAD.pack(len(text), len(data), zlib.crc32(data, zlib.crc32(text)))
    # One write, as several processes may be recording.
    with open(path, "ab", buffering=0) as file:
        file.write(MAGIC + head + text + data)


def read(path: str) -> Iterator[Optional[Tuple[Dict[str, Any], bytes]]]:
    """None stands for a stretch that is damaged."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        at = 0
        while 0 <= at < len(whole):
            start = at + len(MAGIC) + HEAD.size
            if start <= len(whole) and whole[at : at + len(MAGIC)] == MAGIC:
                text, data, checksum = HEAD.unpack(whole[start - HEAD.size : start])
                body = whole[start : min(start + text + data, len(whole))]
                if len(body) == text + data > 0 and zlib.crc32(body) == checksum:
                    yield json.loads(body[:text].decode()), body[text:]
                    at = start + len(body)
                    continue
            yield None
            at = whole.find(MAGIC, at + 1)

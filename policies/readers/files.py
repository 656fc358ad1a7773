"""Reads the bytes of a file, as far as the limit, and makes them text."""

import gzip
import io
import json
import sys
import zlib
from pathlib import Path
from typing import IO

from ..jsontext.lines import Lines
from .document import InputError

STDIN = "<stdin>"  # its name in reports
MAX_FILE_BYTES = 256 * 1024 * 1024
_CHUNK_BYTES = 1024 * 1024  # one `read` of the whole limit would reserve all of it
_GZIP = b"\x1f\x8b"


class NotTextError(InputError):
    def __init__(self, file: str, problem: str, start: bytes) -> None:
        super().__init__(file, problem)
        self.start = start.replace(b"\0", b"").decode("latin-1")  # enough to look for signs of ECS in


def name_of(file: str) -> str:
    return STDIN if file == "-" else file


def read_bytes(file: str) -> bytes:
    """`-` is standard input."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = _up_to_limit(stream, name_of(file), "is larger than 256 MiB")
    except (OSError, ValueError, AttributeError) as error:  # a closed standard input gives the last two
        reason = error.strerror if isinstance(error, OSError) else "it is closed, or was already read"
        raise InputError(name_of(file), f"cannot be read: {reason}") from None
    if not data.startswith(_GZIP):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as unpacked:
            return _up_to_limit(unpacked, name_of(file), "unpacks to more than 256 MiB")
    except (OSError, EOFError, zlib.error):
        raise NotTextError(name_of(file), "is a gzip file that is damaged or cut short", b"") from None


def decode(name: str, data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        problem = f"is not UTF-8 or UTF-16 text, at line {Lines(before).position(len(before)).line}"
        raise NotTextError(name, f"{problem}. Fix: save it as UTF-8", data[:_CHUNK_BYTES]) from None


def _up_to_limit(stream: IO[bytes] | gzip.GzipFile, name: str, problem: str) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK_BYTES):
        data.write(chunk)
        if data.tell() > MAX_FILE_BYTES:
            raise NotTextError(name, problem, bytes(data.getbuffer()[:_CHUNK_BYTES]))
    return data.getvalue()

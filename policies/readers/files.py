"""Finds the files in what the user named, and reads each as text, as far as the limit."""

import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

from ..jsontext.syntax import Lines
from .document import InputError, OtherFormatError

STDIN = "<stdin>"  # its name in reports
MAX_FILE_BYTES = 256 * 1024 * 1024
_CHUNK_BYTES = 1024 * 1024  # one `read` of the whole limit would reserve all of it
_GZIP = b"\x1f\x8b"
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_ENDINGS = (".json", ".json.gz", ".json.zst", ".json.tpl", ".json.j2", ".tftpl")
_SKIPPED = {"node_modules", "venv", "__pycache__"}
_BACKEND = ".pulumi"  # of a self-managed backend. Beside `stacks` it holds their history and backups


class NotTextError(InputError):
    def __init__(self, file: str, problem: str, start: bytes) -> None:
        super().__init__(file, problem)
        self.start = start.replace(b"\0", b"").decode("latin-1")  # enough to look for signs of ECS in


def name_file(file: str) -> str:
    return STDIN if file == "-" else file


def read_bytes(file: str) -> bytes:
    """Reads a file, or standard input for `-`, and unpacks it if it is gzip."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = _up_to_limit(stream, name_file(file), "is larger than 256 MiB")
    except (OSError, ValueError, AttributeError) as error:  # a closed standard input gives the last two
        reason = error.strerror if isinstance(error, OSError) else "it is closed, or was already read"
        raise InputError(name_file(file), f"cannot be read: {reason}") from None
    if data.startswith(_ZSTANDARD):
        way = "Run `zstd -dc FILE | ecs-diff-guard check -`"
        raise OtherFormatError(name_file(file), f"is compressed with Zstandard, which is not read. {way}")
    if not data.startswith(_GZIP):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as unpacked:
            return _up_to_limit(unpacked, name_file(file), "unpacks to more than 256 MiB")
    except (OSError, EOFError, zlib.error):
        raise NotTextError(name_file(file), "is a gzip file that is damaged or cut short", b"") from None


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


def find_files(arguments: Sequence[str], excluded: Sequence[str], errors: list[InputError]) -> dict[str, bool]:
    """Expands the folders among the arguments.

    Each file once, and whether the user named it. A folder that cannot be read is added to `errors`.
    """
    files: dict[str, tuple[str, bool]] = {}
    for argument in arguments:
        if argument != "-" and os.path.isdir(argument):  # noqa: PTH112 - Path.is_dir raises on some errors
            for file in _files_in(argument, excluded, errors):
                files.setdefault(os.path.normpath(file), (file, False))
        else:
            files[os.path.normpath(argument)] = (argument, True)
    return dict(files.values())


def _files_in(folder: str, excluded: Sequence[str], errors: list[InputError]) -> Iterator[str]:
    def cannot_read(error: OSError) -> None:
        errors.append(InputError(str(Path(error.filename)), f"cannot be read: {error.strerror}"))

    def is_excluded(path: Path) -> bool:
        spellings = (path.name, path.as_posix(), path.relative_to(folder).as_posix())
        globs = (os.path.normpath(glob.removeprefix("**/").removesuffix("/**")) for glob in excluded)
        return any(fnmatch(spelling, glob) for glob in globs for spelling in spellings)

    for parent, folders, names in os.walk(folder, onerror=cannot_read):
        folders[:] = sorted(name for name in folders if _enters(parent, name) and not is_excluded(Path(parent, name)))
        for path in (Path(parent, name) for name in sorted(names) if name.lower().endswith(_ENDINGS)):
            try:
                if not is_excluded(path) and path.is_file():  # no pipe, and no dangling link
                    yield str(path)
            except OSError as error:
                cannot_read(error)


def _enters(parent: str, name: str) -> bool:
    if Path(parent).resolve().name == _BACKEND:
        return name == "stacks"
    return name == _BACKEND or not (name in _SKIPPED or name.startswith("."))


def path_from(folder: Path, path: Path) -> str:
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()

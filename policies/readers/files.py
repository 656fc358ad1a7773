"""Finds the files that the user named, and reads them as JSON."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ..jsontext.lines import Lines
from ..jsontext.syntax import UnreadableError, parse_json
from .document import InputError

MAX_FILE_BYTES = 256 * 1024 * 1024
_SKIPPED_FOLDERS = {"node_modules", "venv", "__pycache__"}


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    value: Any
    named_by_user: bool


def json_files_in(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED_FOLDERS and not name.startswith("."))
        for name in sorted(names):
            # TypeScript's configs sit beside many Pulumi programs, and may hold comments.
            if name.lower().endswith(".json") and not fnmatch(name, "[tj]sconfig*"):
                yield str(Path(parent, name))


def read_json(argument: str, *, named_by_user: bool = True, if_empty: str | None = None) -> Source:
    name = "<stdin>" if argument == "-" else argument
    text = _read_text(argument, name)
    try:
        return Source(name, text, parse_json(if_empty if if_empty and not text.strip() else text), named_by_user)
    except UnreadableError as error:
        raise InputError(name, f"{error.problem}. Fix: {error.fix}") from None


def _read_text(argument: str, name: str) -> str:
    try:
        with sys.stdin.buffer if argument == "-" else Path(argument).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it was already read"
        raise InputError(name, f"cannot be read: {reason}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(name, "is larger than 256 MiB")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = Lines(before).position(len(before)).line
        raise InputError(name, f"is not UTF-8 or UTF-16 text, at line {line}. Fix: save it as UTF-8") from None

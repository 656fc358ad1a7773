"""Reads the escaped text of `containerDefinitions`, or its `"old" => "new"` line, as pasted from a preview."""

import json
import re
from dataclasses import replace
from typing import Any

from ..jsontext.placeholders import IN_PREVIEWS
from ..jsontext.syntax import Position
from ..model import Resource
from ..model.opaque import UNKNOWN_STRING, unmark
from ..model.secrecy import MASK
from .definitions import task_in_file
from .document import Assumptions, Document, Source, Step

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LABEL = re.compile(r'[\s~+-]*(?:"?container_?[dD]efinitions"?\s*[:=]\s*)?')
_ARROW = re.compile(r"\s*[=-]>\s*")
# How the CLI prints a value that it does not show.
_NOT_SHOWN = {"output<string>": UNKNOWN_STRING, "[unknown]": UNKNOWN_STRING, "[secret]": "[secret]"}
_DECODER = json.JSONDecoder()


def recognises(source: Source) -> bool:
    return (source.error is not None or isinstance(source.value, str)) and bool(_texts(source))


def read(source: Source, assumptions: Assumptions) -> Document:
    def task(text: str) -> Resource:
        read = task_in_file(source.name, {"containerDefinitions": unmark(text)}, assumptions)
        if text == MASK:
            read = replace(read, secrets=frozenset({("containerDefinitions",)}))
        return read.with_placeholders(IN_PREVIEWS)

    *old, new = map(task, _texts(source))
    steps = [Step("replace", new, old[0], None, ())] if old else []
    return Document(
        source.name, "change" if old else "definitions", [new], steps, position_of=lambda *_: Position(1, 1)
    )


def _texts(source: Source) -> list[str]:
    """Returns the pasted JSON text, or the old and the new one. The list is empty if the file holds anything else."""
    line = _COLOUR.sub("", source.text).strip().removesuffix(",")
    label = _LABEL.match(line)
    line = line[label.end() if label else 0 :]
    if line.startswith('[{\\"'):  # copied without its quotes
        line = f'"{line}"'
    try:
        first, end = _DECODER.raw_decode(line) if line.startswith('"') else (None, len(line))
        arrow = _ARROW.match(line, end)
        rest = line[arrow.end() if arrow else 0 :]
        texts: list[Any] = [first] if end == len(line) else [first, _NOT_SHOWN.get(rest) or json.loads(rest)]
    except (ValueError, RecursionError):
        return []
    starts = ("[", "{", UNKNOWN_STRING)
    return texts if all(isinstance(text, str) and text.lstrip().startswith(starts) for text in texts) else []

"""Finds where the user's program makes a resource, from what Pulumi records in its state."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from ..model.resource import SourceLine, types_in

_POSITION = re.compile(r"project:///([^#]{1,1024})#([1-9]\d{0,8})(?:,\d+)?", re.ASCII)
# Where packages, plugins and language runtimes live.
_LIBRARY = re.compile(
    r"(?:^|/)(?:node_modules|(?:site|dist)-packages|\.?venv|lib/python\d[\d.]*|pkg/mod)/"
    r"|(?:^|/)\.(?:yarn|nuget|m2|gradle|pulumi)/"
    r"|^\.\./(?:.*/)?snapshot/|(?:^|/)(?:pulumi-(?:language|resource)-|node:|<)"
)
_MAX_ANCESTORS = 8


def source_of(state: Mapping[str, Any], states: Mapping[str, Mapping[str, Any]]) -> SourceLine | None:
    """`states` is by URN. A resource that a library makes is placed at the nearest component that the user made."""
    for _ in range(_MAX_ANCESTORS):
        if found := next(_own_lines(state), None):
            return found
        state = states.get(state.get("parent") or "") or {}
        if not state or state.get("custom") or types_in(state["urn"])[-1] == "pulumi:pulumi:Stack":
            break
    return None


def _own_lines(state: Mapping[str, Any]) -> Iterator[SourceLine]:
    # awsx's plugin may be installed anywhere, so for its resources only the project's own folder counts.
    by_awsx = "awsx:" in state["urn"]
    for frame in (state, *(state.get("stackTrace") or ())):
        if match := _POSITION.fullmatch(frame.get("sourcePosition") or ""):
            file = posixpath.normpath(unquote(match[1]).replace("\\", "/"))
            if not (_LIBRARY.search(file) or (by_awsx and file.startswith("../"))):
                yield SourceLine(file, int(match[2]))

"""A file that holds one task definition, or only its containers."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import PurePath
from typing import Any

from ..ecs.shapes import Path
from ..model import TASK_DEFINITION, Finding, Resource
from ..provider.spans import Spans
from ..provider.versions import Version
from .api_inputs import to_inputs
from .files import JsonFile

# Around a task definition: the AWS CLI's wrapper, and that of recorded SDK responses.
_WRAPPERS = ("taskdefinition", "data")


class DefinitionFile:
    def __init__(self, file: JsonFile, version: Version, network_mode: str | None) -> None:
        self._text = file.text
        self._spans = Spans(file.text)
        self._task_path, self._task, key = _find_task(file.value)
        inputs = to_inputs(self._task)
        if network_mode:
            inputs.setdefault("networkMode", network_mode)
        if key is None:
            self._containers_path: Path | None = ()
            text = file.text
        elif isinstance(text := self._task[key], str):  # as in Pulumi's inputs
            self._containers_path = None
        else:
            self._containers_path = (*self._task_path, key)
            member, _ = self._spans.find(self._containers_path)
            text = file.text[member.value_start : member.end]
        self.resource = Resource(
            type=TASK_DEFINITION,
            name=PurePath(file.name).name,
            urn=file.name,
            inputs={**inputs, "containerDefinitions": text},
            provider_version=version,
            partial=key is None,
        )

    def position(self, finding: Finding) -> tuple[int, int]:
        """The line and column of what the finding is about, or of the object that lacks it."""
        if finding.input == "containerDefinitions" and self._containers_path is not None:
            path = (*self._containers_path, *finding.pointer)
        else:
            within = () if finding.input == "containerDefinitions" else finding.pointer[1:]
            path = (*self._task_path, _key_like(self._task, finding.input.lower()) or finding.input, *within)
        offset = self._spans.find(path)[0].start
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self._text))]


def holds_containers(value: Any, *, named_by_user: bool) -> bool:
    """A file that the user named gets the benefit of the doubt. One that was found in a folder does not."""
    if _find_task(value)[2] is not None:
        return True
    if isinstance(value, list):
        return named_by_user or any(map(_is_container, value))
    return named_by_user and (_is_container(value) or (isinstance(value, str) and value.startswith(("[", "{"))))


def _find_task(value: Any) -> tuple[Path, dict[str, Any], str | None]:
    """The task definition's path, its fields, and the key of its containers."""
    path: Path = ()
    while isinstance(value, dict):
        if key := _key_like(value, "containerdefinitions"):
            return path, value, key
        wrapper = next(filter(None, (_key_like(value, name) for name in _WRAPPERS)), None)
        if not wrapper:
            break
        path, value = (*path, wrapper), value[wrapper]
    return (), {}, None


def _is_container(value: Any) -> bool:
    return isinstance(value, dict) and bool(_key_like(value, "image") and _key_like(value, "name"))


def _key_like(fields: dict[str, Any], lower_case: str) -> str | None:
    return next((key for key in reversed(fields) if key.lower() == lower_case), None)

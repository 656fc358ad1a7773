"""A file that holds one task definition, or only its containers."""

from functools import cached_property
from pathlib import PurePath
from typing import Any

from ..jsontext.lines import Lines, Position
from ..jsontext.placeholders import IN_PREVIEWS
from ..jsontext.spans import Spans
from ..jsontext.values import Pointer
from ..model import TASK_DEFINITION, Finding, Resource
from ..provider.versions import NEWEST
from .api_inputs import to_inputs
from .document import Assumptions, Document
from .files import Source

# Around a task definition: the AWS CLI's wrapper, and that of recorded SDK responses.
_WRAPPERS = ("taskdefinition", "data")


class _DefinitionFile:
    def __init__(self, file: Source, assumptions: Assumptions) -> None:
        self._text = file.text
        self._spans = Spans(file.text)
        self._task_pointer, self._task, key = _find_task(file.value)
        inputs = to_inputs(self._task)
        if assumptions.network_mode:
            inputs.setdefault("networkMode", assumptions.network_mode)
        if key is None:
            self._containers_pointer: Pointer | None = ()
            text = file.text
        elif isinstance(text := self._task[key], str):  # as in Pulumi's inputs
            self._containers_pointer = None
        else:
            self._containers_pointer = (*self._task_pointer, key)
            member, _ = self._spans.find(self._containers_pointer)
            text = file.text[member.value_start : member.end]
        self.resource = Resource(
            type=TASK_DEFINITION,
            name=PurePath(file.name).name,
            urn=file.name,
            inputs={**inputs, "containerDefinitions": text},
            provider_version=assumptions.provider_version or NEWEST,
            partial=key is None,
        ).with_placeholders(IN_PREVIEWS)

    def position_of(self, _: Resource, finding: Finding) -> Position:
        """Where the finding's value stands, or the object that lacks it."""
        if finding.input == "containerDefinitions" and self._containers_pointer is not None:
            pointer = (*self._containers_pointer, *finding.pointer)
        else:
            within = () if finding.input == "containerDefinitions" else finding.pointer[1:]
            pointer = (*self._task_pointer, _key_like(self._task, finding.input.lower()) or finding.input, *within)
        return self._lines.position(self._spans.find(pointer)[0].start)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._text)


def recognises(source: Source) -> bool:
    value = source.value
    if _find_task(value)[2] is not None:
        return True
    if isinstance(value, list):
        return source.named_by_user or any(map(_is_container, value))
    return source.named_by_user and (_is_container(value) or (isinstance(value, str) and value.startswith(("[", "{"))))


def read(source: Source, assumptions: Assumptions) -> Document:
    file = _DefinitionFile(source, assumptions)
    return Document(source.name, "definitions", [file.resource], position_of=file.position_of)


def _find_task(value: Any) -> tuple[Pointer, dict[str, Any], str | None]:
    """The task definition's pointer, its fields, and the key of its containers."""
    pointer: Pointer = ()
    while isinstance(value, dict):
        if key := _key_like(value, "containerdefinitions"):
            return pointer, value, key
        wrapper = next(filter(None, (_key_like(value, name) for name in _WRAPPERS)), None)
        if not wrapper:
            break
        pointer, value = (*pointer, wrapper), value[wrapper]
    return (), {}, None


def _is_container(value: Any) -> bool:
    return isinstance(value, dict) and bool(_key_like(value, "image") and _key_like(value, "name"))


def _key_like(fields: dict[str, Any], lower_case: str) -> str | None:
    return next((key for key in reversed(fields) if key.lower() == lower_case), None)

"""Reads a file or a template that holds task definitions, their containers, one container, or a part of these."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..compare.inputs import TASK_INPUTS
from ..jsontext import Pointer
from ..jsontext.placeholders import IN_TEMPLATES
from ..jsontext.spans import Spans
from ..jsontext.syntax import Lines, Position
from ..model import TASK_DEFINITION, Finding, InFile, Resource
from ..provider.versions import NEWEST
from .document import Assumptions, Document, Source
from .files import path_from
from .secret_marks import secrets_in_file
from .signs import has_ecs_only_field, has_name_and_image, is_surely_a_container

# Around task definitions: the AWS CLI's wrapper, that of recorded SDK responses, and a list's.
_WRAPPERS = ("taskdefinition", "data", "taskdefinitions")
_ONLY_IN_RESPONSES = ("taskdefinitionarn", "registeredat", "revision")
_NESTED_FIELDS = """
    name host sourcePath hostPath configureAtLaunch dockerVolumeConfiguration scope autoprovision driver driverOpts
    labels efsVolumeConfiguration fileSystemId rootDirectory transitEncryption transitEncryptionPort authorizationConfig
    accessPointId iam fsxWindowsFileServerVolumeConfiguration credentialsParameter domain sizeInGib cpuArchitecture
    operatingSystemFamily type expression containerName properties value deviceName deviceType
"""
_SPELLINGS = {name.lower(): name for name in (*TASK_INPUTS.replacing, *_NESTED_FIELDS.split())} | {
    "configuredatlaunch": "configureAtLaunch"
}
_MAPS = {"driverOpts", "labels", "properties"}


@dataclass(frozen=True)
class _Found:
    """Where one task definition stands in the file."""

    pointer: Pointer
    fields: dict[str, Any]  # empty if the file holds only containers
    key: str | None = None  # of its containers
    one_container: bool = False


def recognises(source: Source) -> bool:
    return not source.error and bool(_find(source))


def read(source: Source, assumptions: Assumptions) -> Document:
    file = _File(source, assumptions)
    return Document(source.name, "definitions", file.tasks, position_of=file.position_of)


def task_in_file(file: str, inputs: dict[str, Any], assumptions: Assumptions) -> Resource:
    """Makes the resource for a task definition in a file.

    Without a `family` the file is not the whole task definition, so its other inputs count as not given, rather than
    absent.
    """
    if assumptions.network_mode:
        inputs = {"networkMode": assumptions.network_mode, **inputs}
    path = Path(os.path.abspath(file))  # noqa: PTH100 - `resolve` would follow links
    relative = path_from(Path.cwd(), path)
    return Resource(
        type=TASK_DEFINITION,
        name=path.name,
        urn=file,
        inputs=inputs,
        provider_version=assumptions.provider_version or NEWEST,
        written=InFile(
            holds="everything" if "family" in inputs else "containers",
            spellings=(relative, f"./{relative}", path.as_posix()),
        ),
        secrets=secrets_in_file(inputs),
    )


class _File:
    def __init__(self, source: Source, assumptions: Assumptions) -> None:
        self._source = source
        self._spans = Spans(source.json_text)
        found = _find(source)
        urns = [source.name] if len(found) == 1 else [f"{source.name}[{index}]" for index in range(len(found))]
        self._found = dict(zip(urns, found, strict=True))
        self.tasks = [self._task(urn, each, assumptions) for urn, each in self._found.items()]

    def _task(self, urn: str, found: _Found, assumptions: Assumptions) -> Resource:
        inputs = {**_to_inputs(found.fields), "containerDefinitions": self._containers(found)}
        task = task_in_file(self._source.name, inputs, assumptions)
        is_fragment = found.one_container or (task.file.holds == "containers" and found.key is not None)
        numbered = task.portable_name + urn.removeprefix(task.urn)
        written = InFile(
            holds="fragment" if is_fragment else task.file.holds,
            spellings=tuple(dict.fromkeys([numbered, task.urn, *task.file.spellings])),
            returned_by_ecs=any(_key_like(found.fields, name) for name in _ONLY_IN_RESPONSES),
        )
        task = replace(task, urn=urn, written=written)
        return task.with_placeholders(IN_TEMPLATES) if assumptions.placeholders else task

    def _containers(self, found: _Found) -> str:
        if found.key is None:
            return f"[{self._source.json_text}]" if found.one_container else self._source.json_text
        if isinstance(text := found.fields[found.key], str):  # as in Pulumi's inputs
            return text
        member, _ = self._spans.find((*found.pointer, found.key))
        return self._source.json_text[member.value_start : member.end]

    def position_of(self, task: Resource, finding: Finding) -> Position:
        """Where the finding's value stands, or the object that lacks it."""
        found, in_containers = self._found[task.urn], finding.input == "containerDefinitions"
        if found.key is None:
            pointer = finding.pointer[1:] if found.one_container else finding.pointer
        else:
            key = _key_like(found.fields, finding.input.lower()) or finding.input
            pointer = (*found.pointer, key, *(finding.pointer if in_containers else finding.pointer[1:]))
        return self._lines.position(self._spans.find(pointer)[0].start)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._source.text)


def _find(source: Source) -> list[_Found]:
    value = source.value
    if tasks := _find_tasks(value, ()):
        return tasks
    if isinstance(value, list):
        is_list = source.named_by_user or any(map(is_surely_a_container, value))
        return [_Found((), {})] if is_list else []
    if source.named_by_user:
        is_container = has_name_and_image(value) or has_ecs_only_field(value)
    else:  # a dev container has a name and an image too
        is_container = has_name_and_image(value) and has_ecs_only_field(value)
    return [_Found((), {}, one_container=True)] if is_container else []


def _find_tasks(value: Any, pointer: Pointer) -> list[_Found]:
    if isinstance(value, list):
        # With an image it is a container, which the provider accepts whatever its other keys.
        entries = [] if any(map(has_name_and_image, value)) else enumerate(value)
        return [found for index, entry in entries for found in _find_tasks(entry, (*pointer, index))]
    if not isinstance(value, dict):
        return []
    if key := _key_like(value, "containerdefinitions"):
        return [_Found(pointer, value, key)]
    wrapper = next(filter(None, (_key_like(value, name) for name in _WRAPPERS)), None)
    return _find_tasks(value[wrapper], (*pointer, wrapper)) if wrapper else []


def _key_like(fields: dict[str, Any], lower_case: str) -> str | None:
    return next((key for key in reversed(fields) if key.lower() == lower_case), None)


def _to_inputs(task: dict[str, Any]) -> dict[str, Any]:
    """Respells a task definition's own fields, from ECS's API to Pulumi's inputs."""
    spelt = {_SPELLINGS.get(key.lower(), key): value for key, value in task.items()}
    return {name: _respell(name, spelt[name]) for name in TASK_INPUTS.replacing if spelt.get(name) is not None}


def _respell(name: str, value: Any) -> Any:
    if isinstance(value, list):
        entries = [_respell("", entry) for entry in value]
        if name == "properties":
            return {str(entry.get("name")): entry.get("value") for entry in entries if isinstance(entry, dict)}
        return entries
    if not isinstance(value, dict) or name in _MAPS:
        return value
    spelt: dict[str, Any] = {_SPELLINGS.get(key.lower(), str(key)): item for key, item in value.items()}
    fields = {key: _respell(key, item) for key, item in spelt.items()}
    if isinstance(host := fields.pop("host", None), dict):
        fields["hostPath"] = host.get("sourcePath")
    return fields

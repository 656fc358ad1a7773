"""Works out which of a service's inputs reach ECS, given its `ignoreChanges`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...model import Opaque, Resource
from ...model.addresses import parse_path


def is_new(service: Resource) -> bool:
    """Whether the service is still to be created. In the pack it then has planned outputs, with an unknown ARN."""
    # Older providers have no `arn`, and keep the ARN in `id`.
    return service.deployed is None or service.output("arn").unknown or service.output("id").unknown


def without_ignored_inputs(service: Resource) -> Resource:
    """Returns a copy in which each ignored place is neither set nor absent, so that no check draws on it."""
    inputs: Any = service.inputs
    for path in filter(None, map(parse_path, service.program.ignore_changes)):
        inputs = _blank(inputs, path)
    return replace(service, inputs=inputs if isinstance(inputs, Mapping) else {})


def _blank(value: Any, path: Sequence[str | int]) -> Any:
    if all(step == "*" for step in path):
        return Opaque.NOT_GIVEN
    step, rest = path[0], path[1:]
    if isinstance(value, Mapping):
        return {**value, **{key: _blank(value.get(str(key)), rest) for key in (value if step == "*" else [step])}}
    if isinstance(value, (list, tuple)):
        return [_blank(entry, rest) if step in ("*", index) else entry for index, entry in enumerate(value)]
    return Opaque.NOT_GIVEN if value is None else value

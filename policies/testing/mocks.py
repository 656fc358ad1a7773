"""Mock resources, with their inputs as the engine would send them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ..jsontext.placeholders import IN_PREVIEWS
from ..model import SERVICE, TASK_DEFINITION, InProgram, Opaque, Resource
from ..model.addresses import as_the_sdk_respells, camel_case
from ..model.opaque import from_pulumi, is_readable, secret_places
from ..provider.versions import parse_version

# A value that is not known in a preview. One of these in the containers makes the whole text unknown.
UNKNOWN = Opaque.UNKNOWN

_FREE_KEYS = {"tags", "labels", "driverOpts", "properties"}


def task_definition(containers: Any, *, resource_name: str = "task", **arguments: Any) -> Resource:
    """Makes a mock task definition.

    `containers` is a list of dicts, or the text itself. Other arguments are as for `resource`.
    """
    if not isinstance(containers, str):
        containers = _encode(containers)
    return resource(TASK_DEFINITION, resource_name, **{"family": "task", **arguments}, containerDefinitions=containers)


def service(*, resource_name: str = "service", **arguments: Any) -> Resource:
    """Makes a mock service. The arguments are as for `resource`."""
    return resource(SERVICE, resource_name, **arguments)


def resource(
    type_token: str,
    resource_name: str,
    /,
    *,
    provider_version: str | None = None,
    ignore_changes: Iterable[str] = (),
    **inputs: Any,
) -> Resource:
    """A mock resource, to pass to `check` or `remediate`. Inputs may be in snake_case or camelCase."""
    version = parse_version(provider_version)
    if provider_version is not None and version is None:
        raise ValueError(
            f"provider_version must be a version of pulumi-aws, such as '6.66.2', not {provider_version!r}"
        )
    if isinstance(ignore_changes, str):
        raise TypeError("ignore_changes must be a list of paths, not one string")
    sent = _as_the_engine_sends(inputs)
    mock = Resource(
        type=type_token,
        name=resource_name,
        urn=f"urn:pulumi:stack::project::{type_token}::{resource_name}",
        inputs=from_pulumi(sent),
        written=InProgram(tuple(map(as_the_sdk_respells, ignore_changes))),
        provider_version=version,
        secrets=frozenset(secret_places(sent)),
    )
    return mock.with_placeholders(IN_PREVIEWS)


def _encode(containers: Any) -> str | Opaque:
    return json.dumps(containers) if is_readable(containers) else UNKNOWN


def _as_the_engine_sends(value: Any, *, free_keys: bool = False) -> Any:
    """Converts inputs as the engine would: keys become camelCase, numbers become floats, and None is left out."""
    if isinstance(value, Mapping):
        fields = {key if free_keys else camel_case(key): item for key, item in value.items() if item is not None}
        return {key: _as_the_engine_sends(item, free_keys=key in _FREE_KEYS) for key, item in fields.items()}
    if isinstance(value, (list, tuple)):
        return [_as_the_engine_sends(item) for item in value]
    return float(value) if type(value) is int else value

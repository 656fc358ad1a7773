"""Works out the task definition that an awsx ECS component would make, since mocks never create its children.

It follows containers.ts, fargateTaskDefinition.ts and ec2TaskDefinition.ts in awsx/ecs of pulumi/pulumi-awsx.
Whatever awsx fills in from other resources is unknown here, so no rule reports on it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...ecs.shapes import Address
from ...jsontext.placeholders import IN_PREVIEWS, PLACEHOLDER, Pending
from ...model import TASK_DEFINITION, Opaque, Resource
from ...model.quoting import quoted
from ...provider.versions import NEWEST
from ..isolation import Warn

_ONLY_FOR_AWSX = ("container", "containers", "logGroup", "taskRole", "executionRole")
_KEPT_IN_A_MAPPING = ("name", "containerPortRange", "appProtocol", "protocol")


def predict_task(component: Resource, warn: Warn) -> Resource | None:
    """The component's task definition, under the URN that awsx would give it. None if it would make none."""
    is_service = component.type.endswith("Service")
    arguments = component.inputs.get("taskDefinitionArgs") if is_service else component.inputs
    if arguments is None:  # the service refers to a task definition that exists
        return None
    if not isinstance(arguments, Mapping):
        arguments = {"containers": Opaque.UNKNOWN}
    given = {name: value for name, value in arguments.items() if value is not None}
    if ("container" in given) == ("containers" in given):
        warn(f"`{quoted(component.name)}` was not checked: awsx needs exactly one of `container` and `containers`.")
        return None

    inputs: dict[str, Any] = {"family": Opaque.UNKNOWN, "networkMode": "awsvpc"}
    inputs |= {name: value for name, value in given.items() if name not in _ONLY_FOR_AWSX}
    inputs |= {"taskRoleArn": Opaque.UNKNOWN, "executionRoleArn": Opaque.UNKNOWN}
    task: dict[str, Any] = {**inputs, "requiresCompatibilities": ["EC2"], "containerDefinitions": _encode(given)}
    if "Fargate" in component.type:
        sizes = {"cpu": Opaque.UNKNOWN, "memory": Opaque.UNKNOWN}
        task = {**sizes, **task, "requiresCompatibilities": ["FARGATE"], "networkMode": "awsvpc"}

    stack, project, types, name = component.urn.split("::", 3)
    between = [component.type.replace("Service", "TaskDefinition")] if is_service else []
    urn = "::".join([stack, project, "$".join([types, *between, TASK_DEFINITION]), name])
    secrets = frozenset(_secrets_in_task(component.secrets, task, is_service=is_service))
    # awsx brings a provider of its own, whose version the mocks are not told.
    predicted = Resource(TASK_DEFINITION, name, urn, task, provider_version=NEWEST, secrets=secrets)
    return predicted.with_placeholders(IN_PREVIEWS)


def _secrets_in_task(places: Iterable[Address], inputs: Iterable[str], *, is_service: bool) -> Iterator[Address]:
    """The task's inputs in which the component's secrets end up. One secret in the text makes all of it secret."""
    if is_service:
        places = (place[1:] for place in places if place[0] == "taskDefinitionArgs")
    for place in places:
        if not place:
            yield from ((name,) for name in inputs)
        else:
            yield ("containerDefinitions",) if place[0] in ("container", "containers") else place


def _encode(arguments: Mapping[str, Any]) -> str | Opaque:
    """The text of `containerDefinitions`, which is unknown if a whole container is."""
    by_name = arguments.get("containers")
    if by_name is None:
        only = arguments["container"]
        name = only.get("name") if isinstance(only, Mapping) else None
        by_name = {"container" if name is None else str(_as_json(name)): only}
    if _is_unknown(by_name):
        return Opaque.UNKNOWN
    if not isinstance(by_name, Mapping):
        by_name = dict(enumerate(by_name if isinstance(by_name, list) else [by_name]))  # as `Object.entries` does
    if any(map(_is_unknown, by_name.values())):
        return Opaque.UNKNOWN
    containers = _as_json({str(name): container for name, container in by_name.items()})
    return json.dumps([_container(name, containers[name]) for name in sorted(containers)])


def _container(name: str, given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    container = {**given, "name": name}
    if isinstance(given.get("portMappings"), list):
        container["portMappings"] = list(map(_port_mapping, given["portMappings"]))
    return container


def _port_mapping(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    own, host = given.get("containerPort"), given.get("hostPort")
    group_port = PLACEHOLDER if "targetGroup" in given else None
    mapping = {name: given[name] for name in _KEPT_IN_A_MAPPING if name in given}
    for name, choices in {"containerPort": (own, host, group_port), "hostPort": (host, group_port, own)}.items():
        if ports := [port for port in choices if port is not None]:
            mapping[name] = ports[0]
    return mapping


def _is_unknown(value: Any) -> bool:
    return isinstance(value, (Opaque, Pending))


def _as_json(value: Any) -> Any:
    """A copy as JavaScript would encode it, with the placeholder for each unknown value."""
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return PLACEHOLDER if isinstance(value, Opaque) else value

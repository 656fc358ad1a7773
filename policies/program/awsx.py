"""Helpers for awsx's ECS components, which build their own JSON and pass no option on to their children."""

import asyncio
from collections.abc import Callable
from functools import reduce
from inspect import isawaitable
from typing import Any, TypeVar, cast

import pulumi

from ..ecs.shapes import CONTAINERS, Address
from ..filling import CONTAINER, field_name, fields_of, is_typed, shape_of_containers, with_fields
from ..jsontext.spans import REMOVE
from ..model import SERVICE
from ..model.addresses import as_the_sdk_respells, snake_case
from .mending import as_far_as_known, as_json, judged, may_hold_secret

T = TypeVar("T")


def ignore_service_changes(*paths: str) -> pulumi.ResourceTransform:
    """A transform, for the `transforms` option of an awsx service, that gives its child these `ignore_changes`."""
    if not paths or not all(isinstance(path, str) for path in paths):
        raise TypeError('Give each path as an argument of its own, as in ignore_service_changes("desiredCount").')
    ignored = pulumi.ResourceOptions(ignore_changes=list(map(as_the_sdk_respells, paths)))

    def transform(args: pulumi.ResourceTransformArgs) -> pulumi.ResourceTransformResult | None:
        if args.type_ != SERVICE:  # returning the component's own props would break awsx
            return None
        return pulumi.ResourceTransformResult(args.props, pulumi.ResourceOptions.merge(args.opts, ignored))

    return transform


def stable_containers(containers: T, *, network_mode: pulumi.Input[str] | None = None) -> T:
    """Mends containers for awsx, as `container_definitions` does for a task definition.

    One container, or a list or a map of them, comes back in the form that it had. A field that holds an `Output` comes
    back as one.
    """
    given = _copied(containers)
    is_plain = not _has_outputs([given, network_mode])
    mended: T = _stable(given, network_mode, warn=is_plain, is_secret=False)
    if is_plain:
        return mended

    async def mend_what_is_known() -> Any:
        is_secret = await may_hold_secret(given)
        return _stable(*await as_far_as_known([given, network_mode]), warn=True, is_secret=is_secret)

    later = asyncio.ensure_future(mend_what_is_known())

    def once_known(sources: Any, path: Address) -> pulumi.Output[Any]:
        async def part(_: Any) -> Any:
            return reduce(_child, path, await later)

        # An `apply` keeps the dependencies and the secrecy.
        return pulumi.Output.from_input(sources).apply(part, run_with_unknowns=True)

    def with_outputs(container: Any, path: Address) -> Any:
        if (fields := fields_of(container)) is None:
            return once_known([container, network_mode], path) if _has_outputs(container) else container
        by_name = {field_name(CONTAINER, key): item for key, item in fields.items()}
        # What else the mending of a field depends on.
        needs = {"portMappings": network_mode, "user": by_name.get("firelensConfiguration")}
        keys = [*fields, *(["user"] if "user" not in by_name else [])]
        sources = {key: [fields.get(key), needs.get(field_name(CONTAINER, key) or "")] for key in keys}
        changes = {key: once_known(each, (*path, key)) for key, each in sources.items() if _has_outputs(each)}
        return with_fields(reduce(_child, path, mended), changes)

    return cast(T, _each(given, with_outputs))


def _each(containers: Any, change: Callable[[Any, Address], Any]) -> Any:
    """Applies `change` to one container, or to each in a list or a map, and keeps that form."""
    shape = shape_of_containers(containers)
    if shape is CONTAINERS:
        return [change(each, (index,)) for index, each in enumerate(containers)]
    if shape is CONTAINER or fields_of(containers) is None:
        return change(containers, ())
    return {key: change(each, (key,)) for key, each in containers.items()}


def _stable(containers: Any, network_mode: Any, *, warn: bool, is_secret: bool) -> Any:
    if isinstance(containers, pulumi.Output):
        return containers
    found: list[tuple[Any, Address]] = []
    mended = _copied(containers)
    _each(mended, lambda container, path: found.append((container, path)))
    plain = [_as_awsx_sends(container, path) for container, path in found]
    _, edits = judged(plain, network_mode, warn=warn, is_secret=is_secret)
    # From the end, so that removing an entry moves none that is still to come.
    for edit in sorted(
        edits, key=lambda edit: edit.pointer[-1] if isinstance(edit.pointer[-1], int) else 0, reverse=True
    ):
        index, *steps, last = edit.pointer
        _edit(reduce(_child, steps, found[int(index)][0]), last, edit.value)
    return mended


def _as_awsx_sends(container: Any, path: Address) -> Any:
    """Returns a container as awsx would send it: named after its key, and without its port mappings' target groups."""
    plain = as_json(container, CONTAINER, typed=True)
    if not isinstance(plain, dict):
        return plain
    mappings = plain.get("portMappings")
    for mapping in mappings if isinstance(mappings, list) else ():
        for key in ("targetGroup", "target_group") if isinstance(mapping, dict) else ():
            mapping.pop(key, None)
    if not path:
        return {"name": "container"} | plain
    return plain | {"name": path[0]} if isinstance(path[0], str) else plain


def _key_in(value: Any, name: str | int) -> Any:
    """Returns the key under which `value` holds a field, or would hold it."""
    if isinstance(name, int) or name in (fields := fields_of(value) or {}):
        return name
    spelt = (key for key in fields if str(key).lower().replace("_", "") == name.lower())
    return next(spelt, snake_case(name) if is_typed(value) else name)


def _child(value: Any, step: str | int) -> Any:
    if isinstance(value, pulumi.Output):
        return value
    return value[step] if isinstance(step, int) else (fields_of(value) or {}).get(_key_in(value, step))


def _edit(parent: Any, step: str | int, value: object) -> None:
    members, key = vars(parent) if is_typed(parent) else parent, _key_in(parent, step)
    if value is REMOVE:
        del members[key]
    else:
        members[key] = value


def _copied(value: Any) -> Any:
    """Copies lists and dicts, which the caller may go on to change.

    A coroutine becomes an Output, since it can be awaited only once.
    """
    if isinstance(value, (list, tuple)):
        return list(map(_copied, value))
    if (fields := fields_of(value)) is not None:
        return with_fields(value, {key: _copied(item) for key, item in fields.items()})
    return pulumi.Output.from_input(value) if isawaitable(value) else value


def _has_outputs(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(_has_outputs, value))
    return isinstance(value, pulumi.Output) or any(map(_has_outputs, (fields_of(value) or {}).values()))

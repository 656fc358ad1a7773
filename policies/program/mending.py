"""Mends container definitions, so that ECS stores them as they were sent."""

import json
from collections.abc import Mapping
from copy import copy
from inspect import isawaitable
from typing import Any

import pulumi

from ..ecs.shapes import CONTAINERS, Address, Shape
from ..filling import field_name, fields_of, is_typed, with_fields
from ..jsontext.placeholders import IN_PREVIEWS
from ..model import TASK_DEFINITION, Context, Edit, Finding, Resource, format_path
from ..model.secrecy import veiled_in_containers
from ..rules import (
    capabilities_lists,
    container_schema,
    env_name_duplicate,
    env_value_missing,
    firelens_user,
    health_check_defaults,
    port_mappings,
    unknown_fields,
)
from ..runner.result import describe_all
from ..runner.run import apply_edits

MENDED = (
    env_value_missing,
    env_name_duplicate,
    health_check_defaults,
    firelens_user,
    capabilities_lists,
    port_mappings,
)
# Stands in for a value that is not known yet. No field takes a fraction, so every rule passes over it.
_NOT_YET = 0.5


class DefinitionError(ValueError):
    """The containers have a fault that only their author can mend. The message holds no values."""


def container_definitions(containers: Any, *, network_mode: pulumi.Input[str] | None = None) -> pulumi.Output[str]:
    """Encodes containers as JSON that ECS stores as it was sent. Use it in place of `json.dumps`.

    `containers` is a list of dicts or awsx's typed classes, with `Output`s anywhere. It leaves out variables without a
    value and exact repeats, and writes out the defaults that ECS would add. It raises `DefinitionError` for any other
    fault, in a preview too. The result is secret if any input is.
    """
    inputs: Any = [as_json(containers), network_mode]  # a copy, as the caller may go on to change its lists and dicts
    mended_text(*inputs)  # so that the traceback of a plain mistake shows the caller's line
    is_secret = False

    async def check_what_is_known() -> str:
        nonlocal is_secret
        is_secret = await may_hold_secret(inputs)
        # `apply` does not run while anything is unknown, which is the usual case for the image.
        return mended_text(*await as_far_as_known(inputs), is_secret=is_secret)

    checked: pulumi.Output[str] = pulumi.Output.from_input(check_what_is_known())
    resolved: pulumi.Output[Any] = checked.apply(lambda _: pulumi.Output.from_input(inputs))
    return resolved.apply(lambda known: mended_text(*known, warn=True, is_secret=is_secret))


def as_json(value: Any, shape: Shape | None = CONTAINERS, *, typed: bool = False) -> Any:
    """A copy of plain lists and dicts. Within a typed class, keys are respelt as Pulumi would respell them."""
    if isinstance(value, (list, tuple)):
        return [as_json(item, shape and shape.item, typed=typed) for item in value]
    fields = fields_of(value)
    if fields is None:
        return int(value) if isinstance(value, float) and value.is_integer() else value  # as Outputs give numbers
    typed = typed or is_typed(value)
    plain = {}
    for key, item in fields.items():
        name = field_name(shape, key) if shape else None
        if item is not None or not is_typed(value):
            plain[name if typed and name else key] = as_json(
                item, shape.fields[name] if shape and name else None, typed=typed
            )
    return plain


async def as_far_as_known(value: Any) -> Any:
    """Copies a value, with each known Output resolved. An Output that is not known yet stays an Output."""
    if isinstance(value, pulumi.Output):
        if await value.is_known():
            return await as_far_as_known(await value.future())
        # Behind a callback, or `why` would look into such a list, and report what is mended once all of it is known.
        is_partly_known = await value.future(with_unknowns=True) not in (None, pulumi.UNKNOWN)
        return value.apply(copy) if is_partly_known else value
    if is_typed(value):
        return with_fields(value, await as_far_as_known(vars(value)))
    if isinstance(value, dict):
        return {key: await as_far_as_known(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [await as_far_as_known(item) for item in value]
    return value


async def may_hold_secret(value: Any) -> bool:
    """Whether a secret Output stands anywhere in `value`. What cannot be looked into may hold one."""
    if isinstance(value, pulumi.Output):
        try:
            return await value.is_secret() or await may_hold_secret(await value.future(with_unknowns=True))
        except Exception:  # whoever awaits the value gets this error too
            return True
    members = value if isinstance(value, (list, tuple)) else (fields_of(value) or {}).values()
    return isawaitable(value) or True in [await may_hold_secret(item) for item in members]


def mended_text(containers: Any, network_mode: Any, *, warn: bool = False, is_secret: bool = False) -> str:
    text, edits = judged(containers, network_mode, warn=warn, is_secret=is_secret)
    return apply_edits(text, edits) if edits else text


def judged(containers: Any, network_mode: Any, *, warn: bool, is_secret: bool) -> tuple[str, list[Edit]]:
    """Encodes the containers, and returns the text with the edits that mend it. It raises if a fault has no edit.

    If the text is secret, errors and warnings hide its keys and its unusual names.
    """
    pending: set[Address] = set()
    text = json.dumps(_with_stand_ins(as_json(containers), (), pending, is_secret=is_secret))
    inputs = {"containerDefinitions": text, "networkMode": network_mode}
    task = Resource(
        TASK_DEFINITION, "", "", inputs, secrets=frozenset([("containerDefinitions",)] if is_secret else [])
    )
    if pulumi.runtime.is_dry_run():
        task = task.with_placeholders(IN_PREVIEWS)
    faults = [finding for finding in _findings(container_schema, task) if finding.pointer not in pending]
    edits: list[Edit] = []
    for module in MENDED:
        for finding in _findings(module, task):
            edits += finding.edits
            if not finding.edits:
                faults.append(finding)
    if faults:
        raise DefinitionError("These container definitions cannot be fixed:\n" + describe_all(faults))
    if warn and (dropped := _findings(unknown_fields, task)):
        pulumi.log.warn(describe_all(dropped))
    return text, edits


def _findings(module: Any, task: Resource) -> list[Finding]:
    return list(module.RULE.check(task, Context({})))


def _with_stand_ins(value: Any, address: Address, pending: set[Address], *, is_secret: bool) -> Any:
    if isinstance(value, pulumi.Output) or isawaitable(value):
        pending.add(address)
        # The same Output twice is an exact repeat, whatever it turns out to be.
        return f"output {id(value)}" if address[-1:] == ("value",) else _NOT_YET
    if isinstance(value, Mapping):
        return {
            key: _with_stand_ins(item, (*address, str(key)), pending, is_secret=is_secret)
            for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [
            _with_stand_ins(item, (*address, index), pending, is_secret=is_secret) for index, item in enumerate(value)
        ]
    if value is None or isinstance(value, (str, int, float)):
        return value
    path = format_path(veiled_in_containers(address) if is_secret else address)
    raise DefinitionError(f"containers{path} is a {type(value).__name__}, which JSON cannot hold.")

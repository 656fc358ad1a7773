"""Puts a placeholder in place of each unknown string, in a preview only, so that the pack can check all the rest."""

import copy
import os
from inspect import isawaitable
from typing import Any, TypeVar, overload

import pulumi

from ..ecs.shapes import CONTAINERS, Shape
from ..jsontext.placeholders import PLACEHOLDER
from .typed_arguments import field_name, fields_of, is_typed

T = TypeVar("T")

_TEXT = Shape("string")
_CONTAINER = CONTAINERS.child(0)
_CONTAINER_MAP = Shape("map", item=_CONTAINER)
_ANY_CONTAINERS = Shape("containers")  # one container, or a list or a map of them
_VARIABLES = [_CONTAINER.child("environment"), _CONTAINER.child("secrets")]
_TASK_ARGUMENTS = {"container": _CONTAINER, "containers": _CONTAINER_MAP}
_AWSX_ARGUMENTS = Shape.of_fields({**_TASK_ARGUMENTS, "taskDefinitionArgs": Shape.of_fields(_TASK_ARGUMENTS)})


@overload
def or_placeholder(text: str) -> str: ...
@overload
def or_placeholder(text: pulumi.Output[str]) -> pulumi.Output[str]: ...
@overload
def or_placeholder(text: pulumi.Input[str]) -> pulumi.Input[str]: ...
def or_placeholder(text: Any) -> Any:
    """`text`, or the placeholder while it is unknown. For a value that goes into an `apply` or a template."""
    return _filled(text, _TEXT, {}) if _is_on() else text


def previewable(containers: T) -> T:
    """A container, or a list or a map of them, with the placeholder for each unknown string.

    The result has the same shape, for `Output.json_dumps` or for awsx. Only places that take free text are filled.
    """
    filled: T = _filled(containers, _ANY_CONTAINERS, {}) if _is_on() else containers
    return filled


def preview_awsx_containers() -> None:
    """Applies `previewable` to every awsx ECS component that is made after this call."""
    if _is_on():
        # Not a `transform`: one that returns a component's props breaks awsx if they hold a secret and a target group.
        pulumi.runtime.register_stack_transformation(_fill_component)


def _fill_component(args: pulumi.ResourceTransformationArgs) -> pulumi.ResourceTransformationResult | None:
    if not args.type_.startswith("awsx:ecs:"):
        return None
    return pulumi.ResourceTransformationResult(_filled(args.props, _AWSX_ARGUMENTS, {}), args.opts)


def _is_on() -> bool:
    """An update plan would hold the placeholder and refuse the real value. PULUMI_EXPERIMENTAL always makes one."""
    plans = os.environ.get("PULUMI_EXPERIMENTAL", "").lower() in ("1", "true")
    switched_off = os.environ.get("ECS_DIFF_GUARD_PLACEHOLDERS", "").lower() == "off"
    return pulumi.runtime.is_dry_run() and not (plans or switched_off)


def _filled(value: Any, shape: Shape, outputs: dict[tuple[int, int], Any]) -> Any:
    """`outputs` holds those that are done, so that one Output in two places is still one Output."""
    if isinstance(value, pulumi.Output) or isawaitable(value):
        key = (id(value), id(shape))
        if key not in outputs:
            # An `apply` keeps the dependencies and the secrecy.
            output = value if isinstance(value, pulumi.Output) else pulumi.Output.from_input(value)
            outputs[key] = output.apply(lambda resolved: _filled_result(resolved, shape), run_with_unknowns=True)
        return outputs[key]
    if shape is _ANY_CONTAINERS:
        shape = _shape_of_containers(value)
    if isinstance(value, (list, tuple)) and shape.kind == "array":
        return type(value)(_filled(entry, shape.child(0), outputs) for entry in value)
    fields = fields_of(value)
    if fields is None or shape.kind not in ("object", "map"):
        return value
    filled = dict(fields)
    for key_, item in fields.items():
        if member := shape.item or shape.fields.get(field_name(shape, key_) or ""):
            filled[key_] = _filled(item, member, outputs)
    if not is_typed(value):
        return filled
    typed = copy.copy(value)
    vars(typed).update(filled)
    return typed


def _filled_result(resolved: Any, shape: Shape) -> Any:
    # The known parts of an unknown value are not to be trusted: another unknown part may look like None.
    if not pulumi.contains_unknowns(resolved):
        return _filled(resolved, shape, {})
    if shape.kind == "string" and not shape.words:
        return PLACEHOLDER
    if any(shape is variables for variables in _VARIABLES):
        return [dict.fromkeys(shape.child(0).fields, PLACEHOLDER)]
    return pulumi.UNKNOWN  # the provider would refuse a string here


def _shape_of_containers(value: Any) -> Shape:
    if isinstance(value, (list, tuple)):
        return CONTAINERS
    fields = fields_of(value) or {}
    # A map's key may be the name of a field too, but then its value is a container.
    is_container = any(field_name(_CONTAINER, key) and fields_of(item) is None for key, item in fields.items())
    return _CONTAINER if is_container or is_typed(value) else _CONTAINER_MAP

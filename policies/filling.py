"""Puts a placeholder in place of each unknown string of the containers, for the helpers and for `why`'s hook."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import isawaitable
from typing import Any

import pulumi

from .ecs.shapes import CONTAINERS, Address, Shape
from .jsontext.placeholders import PLACEHOLDER

TEXT = Shape("string")
CONTAINER = CONTAINERS.child(0)
ANY_CONTAINERS = Shape("containers")  # one container, or a list or a map of them
_VARIABLES = [CONTAINER.child("environment"), CONTAINER.child("secrets")]


def awsx_arguments(container: Shape) -> Shape:
    """Returns the shape of an awsx ECS component's arguments, as far as they hold containers."""
    task_fields = {"container": container, "containers": Shape("map", item=container)}
    return Shape.of_fields({**task_fields, "taskDefinitionArgs": Shape.of_fields(task_fields)})


@dataclass(frozen=True)
class Filling:
    placeholder: str = PLACEHOLDER
    # What to try for an unknown Output where no string can stand.
    look_inside: Callable[[pulumi.Output[Any], Shape, Address], Any] | None = None
    _done: dict[object, Any] = field(default_factory=dict)  # so that one Output in two places is still one

    def filled(self, value: Any, shape: Shape, place: Address = ()) -> Any:
        """Copies a value, with a placeholder for each unknown string. Only places that take free text are filled."""
        if isinstance(value, pulumi.Output) or isawaitable(value):
            key = (id(value), id(shape), place if self.look_inside else None)
            if key not in self._done:
                output = value if isinstance(value, pulumi.Output) else pulumi.Output.from_input(value)
                # An `apply` keeps the dependencies and the secrecy.
                filled = output.apply(lambda known: self._result(known, output, shape, place), run_with_unknowns=True)
                self._done[key] = value, filled  # the value too, or its id might be used again
            return self._done[key][1]
        if shape is ANY_CONTAINERS:
            shape = shape_of_containers(value)
        if isinstance(value, (list, tuple)) and shape.kind == "array":
            return type(value)(self.filled(entry, shape.child(0), (*place, at)) for at, entry in enumerate(value))
        fields = fields_of(value)
        if fields is None or shape.kind not in ("object", "map"):
            return value
        members = {key: member for key in fields if (member := member_of(shape, key))}
        places = {key: (*place, field_name(shape, key) or key) for key in members}
        return with_fields(value, {key: self.filled(fields[key], each, places[key]) for key, each in members.items()})

    def stand_in(self, shape: Shape) -> Any:
        """Returns what takes the place of a value of which nothing is known."""
        if shape.takes_text:
            return self.placeholder
        if any(shape is variables for variables in _VARIABLES):
            return [dict.fromkeys(shape.child(0).fields, self.placeholder)]
        return pulumi.UNKNOWN  # the provider would refuse a string here

    def _result(self, resolved: Any, output: pulumi.Output[Any], shape: Shape, place: Address) -> Any:
        # The known parts of an unknown value are not to be trusted: another unknown part may look like None.
        if not pulumi.contains_unknowns(resolved):
            return self.filled(resolved, shape, place)
        return (
            self.look_inside(output, shape, place)
            if self.look_inside and not shape.takes_text
            else self.stand_in(shape)
        )


def shape_of_containers(value: Any) -> Shape:
    """Tells whether a value is a list of containers, a map of them, or a single one."""
    if isinstance(value, (list, tuple)):
        return CONTAINERS
    fields = fields_of(value) or {}
    # A map's key may be the name of a field too, but then its value is a container.
    is_container = any(field_name(CONTAINER, key) and fields_of(item) is None for key, item in fields.items())
    return CONTAINER if is_container or is_typed(value) else Shape("map", item=CONTAINER)


def is_typed(value: Any) -> bool:
    """Whether it is of one of Pulumi's argument classes, such as awsx's `TaskDefinitionContainerDefinitionArgs`."""
    return hasattr(type(value), "_pulumi_input_type")  # set by `@pulumi.input_type`


def fields_of(value: Any) -> Mapping[str, Any] | None:
    """Returns the fields of a dict or a typed class, under the keys that it has. None for anything else."""
    if is_typed(value):
        return dict(vars(value))
    return value if isinstance(value, Mapping) else None


def with_fields(value: Any, changes: Mapping[str, Any]) -> Any:
    """Copies a dict or a typed class, with some fields changed."""
    if not is_typed(value):
        return {**value, **changes}
    typed = copy.copy(value)
    vars(typed).update(changes)
    return typed


def field_name(shape: Shape, key: object) -> str | None:
    """The field that `key` names, in camelCase or in snake_case."""
    return shape.by_lower_case.get(str(key).lower().replace("_", ""))


def member_of(shape: Shape, key: object) -> Shape | None:
    """Returns the shape of what stands under `key`, or None if the schema has no such field."""
    return shape.item or shape.fields.get(field_name(shape, key) or "")

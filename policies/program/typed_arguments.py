"""Pulumi's typed argument classes, such as awsx's `TaskDefinitionContainerDefinitionArgs`."""

from collections.abc import Mapping
from typing import Any

from ..ecs.shapes import Shape


def is_typed(value: Any) -> bool:
    return hasattr(type(value), "_pulumi_input_type")  # set by `@pulumi.input_type`


def fields_of(value: Any) -> Mapping[str, Any] | None:
    """Of a dict or a typed class, with the keys that it has. None for anything else."""
    if is_typed(value):
        return dict(vars(value))
    return value if isinstance(value, Mapping) else None


def field_name(shape: Shape, key: object) -> str | None:
    """The field that `key` names, in camelCase or in snake_case."""
    return shape.by_lower_case.get(str(key).lower().replace("_", ""))

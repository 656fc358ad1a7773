"""The JSON schema as a tree of shapes, for code that walks container definitions."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# A place in a resource, by index and by the proper names of fields: (0, "environment", 3, "value").
# In the containers it starts with an index, and in the other inputs with a name.
Address = tuple[str | int, ...]

SCHEMA: dict[str, Any] = json.loads(Path(__file__).with_name("container-definitions.schema.json").read_bytes())

NETWORK_MODES = ("awsvpc", "bridge", "host", "none")
# What ECS stores for the health check settings that were not sent.
HEALTH_CHECK_DEFAULTS = {"interval": 30, "timeout": 5, "retries": 3}


@dataclass(frozen=True)
class Shape:
    kind: str  # "object", "map", "array", "string", "integer" or "boolean"
    fields: Mapping[str, Shape] = field(default_factory=dict)
    by_lower_case: Mapping[str, str] = field(default_factory=dict)
    item: Shape | None = None  # the shape of an array's or a map's entries
    words: tuple[str, ...] = ()  # the values that an enum allows
    required: tuple[str, ...] = ()  # the fields that an object must have

    @staticmethod
    def of_fields(fields: Mapping[str, Shape], required: Iterable[str] = ()) -> Shape:
        return Shape("object", fields, {name.lower(): name for name in fields}, required=tuple(required))

    @property
    def takes_text(self) -> bool:
        return self.kind == "string" and not self.words

    def child(self, step: str | int) -> Shape:
        return self.item or self.fields[str(step)]


def _shape(schema: Mapping[str, Any]) -> Shape:
    if "properties" in schema:
        return Shape.of_fields(
            {name: _shape(member) for name, member in schema["properties"].items()}, schema.get("required", ())
        )
    if schema["type"] == "object":
        return Shape("map", item=_shape(schema["additionalProperties"]))
    if schema["type"] == "array":
        return Shape("array", item=_shape(schema["items"]))
    return Shape(schema["type"], words=tuple(schema.get("enum", ())))


CONTAINERS = _shape(SCHEMA)


def shape_at(address: Address) -> Shape:
    shape = CONTAINERS
    for step in address:
        shape = shape.child(step)
    return shape

"""A Pulumi resource, as rules see it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..ecs.shapes import Path
from ..provider.definition import Definition, read_definition
from ..provider.versions import Version
from .node import Node
from .values import Opaque

TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
SERVICE = "aws:ecs/service:Service"
SCALING_TARGET = "aws:appautoscaling/target:Target"

_NO_DEFINITION = Definition()
_PROPERTY_STEP = re.compile(r'\["((?:[^"\\]|\\.)*)"\]|\[(\d{1,9})\]|\[(\*)\]|([^.\[\]]+)', re.ASCII)


@dataclass(frozen=True)
class Resource:
    type: str
    name: str
    urn: str
    inputs: Mapping[str, Any]  # JSON, with an `Opaque` wherever a value cannot be read
    outputs: Mapping[str, Any] | None = None
    ignore_changes: tuple[str, ...] = ()
    provider_version: Version | None = None
    partial: bool = False  # whether the other inputs are not given, rather than absent
    dependencies: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the URNs that each input comes from

    def __getitem__(self, name: str) -> Node:
        return Node(self.inputs.get(name, Opaque.NOT_GIVEN if self.partial else None), (name,))

    @property
    def parent_types(self) -> list[str]:
        """From the outermost component inwards. Older CLIs tell a policy of its parents only through the URN."""
        return types_in(self.urn)[:-1]

    @property
    def definition(self) -> Definition:
        """Empty unless `containerDefinitions` is known text."""
        text = self.inputs.get("containerDefinitions")
        return read_definition(text, self.provider_version) if isinstance(text, str) else _NO_DEFINITION

    @property
    def containers(self) -> Node:
        definition = self.definition
        return Node(definition.containers, (), definition)

    def at(self, path: Path) -> Node:
        """The place at `path` in the container definitions, to report on."""
        definition = self.definition
        value: Any = definition.containers
        for step in path:
            try:
                value = value[step]
            except (LookupError, TypeError):
                value = None
        return Node(value, path, definition)

    def ignores(self, *path: str | int, partly: bool = False) -> bool:
        """Whether `ignoreChanges` covers `path`: by name, through a parent or with a wildcard."""
        return any(
            (partly or len(ignored) <= len(path)) and all(a in ("*", b) for a, b in zip(ignored, path, strict=False))
            for ignored in filter(None, map(property_path, self.ignore_changes))
        )


def types_in(urn: str) -> list[str]:
    """Those of the resource's parents, then its own. That is empty if `urn` is no URN."""
    parts = urn.split("::", 3)
    return parts[2].split("$") if len(parts) == 4 else [""]


def property_path(text: str) -> Path:
    """Splits one of Pulumi's property paths, such as `loadBalancers[0].targetGroupArn` or `["cpu"]`."""
    steps = _PROPERTY_STEP.findall(text)
    return tuple(int(index) if index else quoted or star or name for quoted, index, star, name in steps)

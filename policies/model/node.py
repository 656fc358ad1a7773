"""A value together with its place, which is how rules read resources."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..ecs.shapes import Path
from ..provider.definition import Definition
from ..provider.difference import LISTS, OBJECTS
from .finding import REMOVE, Edit, Finding
from .text import format_path, printable_name
from .values import Opaque

_VARIABLE_LISTS = ("environment", "secrets")


class Node:
    """Reading never raises. An unknown or invalid value is neither `absent` nor `known`, so rules pass over it.

    As a string, a node is its location and never its value.
    """

    __slots__ = ("_definition", "path", "value")

    def __init__(self, value: Any, path: Path, definition: Definition | None = None) -> None:
        self.value: Any = Opaque.INVALID if definition and definition.faulty and path in definition.faulty else value
        self.path = path
        self._definition = definition

    def __getitem__(self, key: str) -> Node:
        value = self.value
        if isinstance(value, OBJECTS):
            value = value.get(key)
        elif value is not None and not isinstance(value, Opaque):
            value = Opaque.INVALID
        return Node(value, (*self.path, key), self._definition)

    def __iter__(self) -> Iterator[Node]:
        """The entries of a list that the provider sends."""
        if isinstance(self.value, LISTS):
            for index, entry in enumerate(self.value):
                if entry is not None:
                    yield Node(entry, (*self.path, index), self._definition)

    @property
    def absent(self) -> bool:
        return self.value is None

    @property
    def known(self) -> bool:
        return self.value is not None and not isinstance(self.value, Opaque)

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def number(self) -> int | None:
        return self.value if type(self.value) is int else None

    def __str__(self) -> str:
        if self._definition and len(self.path) < 2:
            return "the container" if self.path else "containerDefinitions"
        is_variable = len(self.path) == 3 and self.path[1] in _VARIABLE_LISTS
        name = self["name"].text if is_variable else None
        return f"{self._local_path} ({printable_name(name)})" if name else self._local_path

    def set(self, value: object, *, safe: bool) -> list[Edit]:
        """No edit where a repeated key leaves it unclear which of the occurrences to change."""
        if not self._definition or self._definition.passes_repeated_key(self.path):
            return []
        return [Edit(self._pointer, value, safe)]

    def remove(self, *, safe: bool) -> list[Edit]:
        return self.set(REMOVE, safe=safe)

    def finding(
        self, problem: str, consequence: str, fix: str, edits: Iterable[Edit] = (), explains: Iterable[Node] = ()
    ) -> Finding:
        return Finding(
            input="containerDefinitions" if self._definition else str(self.path[0]),
            container=self._container_name,
            path=self._local_path,
            problem=problem,
            consequence=consequence,
            fix=fix,
            edits=tuple(edits),
            explains=tuple(node.path for node in explains),
            pointer=self._pointer,
        )

    @property
    def _pointer(self) -> Path:
        return self._definition.as_written(self.path) if self._definition else self.path

    @property
    def _local_path(self) -> str:
        if not self._definition:
            return format_path(self.path)
        return format_path(self._pointer[1:]) if self.path else "containerDefinitions"

    @property
    def _container_name(self) -> str | None:
        if not self._definition or not self.path:
            return None
        index = int(self.path[0])
        return Node(self._definition.containers[index], (index,), self._definition)["name"].text or f"[{index}]"

"""Lines up two JSON values, so that one change is one difference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from ..ecs.shapes import Path

OBJECTS = (MappingProxyType, dict)
LISTS = (tuple, list)


class Named(NamedTuple):
    """A list entry that is matched by its name."""

    name: str
    occurrence: int = 0


# Container definitions start with a `Named`, and the task's own inputs with a string.
NamedPath = tuple[str | int | Named, ...]


@dataclass(frozen=True)
class Difference:
    path: NamedPath
    old: Any  # None if absent
    new: Any
    reordered: bool = False  # the same entries, in another order

    @property
    def change(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def input(self) -> str:
        return self.path[0] if self.path and isinstance(self.path[0], str) else "containerDefinitions"


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)  # these force a replacement
    forgiven: list[Difference] = field(default_factory=list)

    def add(self, difference: Difference, *, forgiven: bool) -> None:
        (self.forgiven if forgiven else self.differences).append(difference)


def matches_by_name(path: NamedPath) -> bool:
    return path in ((), ("volumes",)) or (len(path) == 2 and path[1] in ("environment", "secrets"))


def members(value: Any, path: NamedPath) -> dict[str | int | Named, Any]:
    """An object's fields or a list's entries, under the steps that name them. Empty for anything else."""
    if isinstance(value, OBJECTS):
        return dict(value)
    entries = [entry for entry in value if entry is not None] if isinstance(value, LISTS) else []
    if not matches_by_name(path):
        return dict(enumerate(entries))
    seen: Counter[str] = Counter()
    named: dict[str | int | Named, Any] = {}
    for entry in entries:
        name = _name(entry)
        named[Named(name, seen[name])] = entry
        seen[name] += 1
    return named


def pairs(old: dict[Any, Any], new: dict[Any, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Each step of either side, with its old and its new value."""
    return ((step, old.get(step), new.get(step)) for step in {**new, **old})


def by_name(containers: Sequence[Any], path: Path) -> NamedPath:
    """The comparison's name for a path in the container definitions. A repeated name is not told apart."""
    named: NamedPath = ()
    value: Any = containers
    for step in path:
        if isinstance(step, str):
            named, value = (*named, step), value.get(step) if isinstance(value, OBJECTS) else None
        elif matches_by_name(named):
            named, value = (*named, Named(_name(value[step]))), value[step]
        else:
            named, value = (*named, step - value[:step].count(None)), value[step]
    return named


def _name(entry: Any) -> str:
    return str(entry.get("name", "")) if isinstance(entry, OBJECTS) else ""

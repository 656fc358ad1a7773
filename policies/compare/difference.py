"""Lines up two JSON values, so that one change is one difference."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..jsontext import LISTS, OBJECTS
from ..model.addresses import Named, NamedAddress, matches_by_name, name_of_entry


@dataclass(frozen=True)
class Difference:
    address: NamedAddress
    old: Any  # None if absent
    new: Any
    reordered: bool = False  # the same entries, in another order
    kept: int | None = None  # of entries with one name and different values, which one the old side has

    @property
    def change(self) -> str:
        if self.old is None:
            return "added"
        return "removed" if self.new is None else "changed"

    @property
    def input(self) -> str:
        return self.address[0] if self.address and isinstance(self.address[0], str) else "containerDefinitions"


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)  # these force a replacement
    forgiven: list[Difference] = field(default_factory=list)
    pending: list[NamedAddress] = field(default_factory=list)  # where a placeholder leaves it open

    def add(self, difference: Difference, *, forgiven: bool) -> None:
        (self.forgiven if forgiven else self.differences).append(difference)


def members(value: Any, address: NamedAddress) -> dict[str | int | Named, Any]:
    """An object's fields or a list's entries, under the steps that name them. Empty for anything else."""
    if isinstance(value, OBJECTS):
        return dict(value)
    entries = [entry for entry in value if entry is not None] if isinstance(value, LISTS) else []
    if not matches_by_name(address):
        return dict(enumerate(entries))
    seen: dict[str, int] = {}
    named: dict[str | int | Named, Any] = {}
    for entry in entries:
        name = name_of_entry(entry)
        occurrence = seen[name] = seen.get(name, -1) + 1
        named[Named(name, occurrence)] = entry
    return named


def lined_up(old: Any, new: Any, address: NamedAddress) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """Returns the members of both sides, under steps that pair them up.

    Where one side repeats a name that the other has once, the equal entries get the same step.
    """
    olds, news = members(old, address), members(new, address)
    if matches_by_name(address):
        for single, repeated in ((olds, news), (news, olds)):
            for step in [step for step in repeated if isinstance(step, Named) and step.occurrence]:
                first = Named(step.name)
                is_single = first in single and Named(step.name, 1) not in single
                if is_single and single[first] == repeated[step] != repeated[first]:
                    single[step] = single.pop(first)
    return olds, news


def pairs(old: dict[Any, Any], new: dict[Any, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Each step of either side, with its old and its new value."""
    return ((step, old.get(step), new.get(step)) for step in {**new, **old})


def enclosing(address: NamedAddress) -> list[NamedAddress]:
    """The address and those above it, innermost first. Repeats of one name are not told apart."""
    steps = tuple(Named(step.name) if isinstance(step, Named) else step for step in address)
    return [steps[:length] for length in range(len(steps), 0, -1)] or [steps]

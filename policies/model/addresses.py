"""Names places in a resource: as addresses that survive a reordering, and as the paths that users read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..ecs.shapes import CONTAINERS, Address, Shape
from ..jsontext import OBJECTS
from .text import cut_name, printable_name

_PLAIN_KEY = re.compile(r"[\w-]{1,80}", re.ASCII)
_PROPERTY_STEP = re.compile(r'\["((?:[^"\\]|\\.)*)"\]|\[(\d{1,9})\]|\[(\*)\]|([^.\[\]]+)', re.ASCII)


class Named(NamedTuple):
    """A list entry that is matched by its name."""

    name: str
    occurrence: int = 0


# Like an `Address`, but containers, variables, secrets and volumes are `Named`, and unsent entries are not counted.
NamedAddress = tuple[str | int | Named, ...]


def matches_by_name(address: NamedAddress) -> bool:
    """Whether the entries of the list at `address` are told apart by their names."""
    return address in ((), ("volumes",)) or (len(address) == 2 and address[1] in ("environment", "secrets"))


def name_of_entry(entry: Any) -> str:
    name = entry.get("name") if isinstance(entry, OBJECTS) else None
    return name if isinstance(name, str) else ""


def container_and_path(address: NamedAddress) -> tuple[str | None, str]:
    """The container's name, and the path within it, such as `environment[PORT].value`."""
    first, *rest = address or ("containerDefinitions",)
    if isinstance(first, Named):
        return cut_name(first.name), format_path(rest)
    return None, format_path([first, *rest])


def format_path(steps: Iterable[str | int | Named]) -> str:
    """The path as exemptions name it. It hides nothing, so a message takes its path from `quoting.quoted_path`."""
    return "".join(format_step(step, printable_name) for step in steps).removeprefix(".")


def format_step(step: str | int | Named, show: Callable[[str], str]) -> str:
    """One step of a path. `show` turns its key or its name into text."""
    if isinstance(step, Named):
        return f"[{show(step.name)}]"
    if isinstance(step, int):
        return f"[{step}]"
    return f".{show(step)}" if _PLAIN_KEY.fullmatch(step) else f'["{show(step)}"]'


def steps_of_the_user(address: Sequence[str | int | Named]) -> Iterator[int]:
    """The indexes of the steps that may be the user's text: all but indexes, inputs' names and ECS's own fields."""
    is_in_an_input = bool(address) and isinstance(address[0], str)
    shape: Shape | None = None if is_in_an_input else CONTAINERS
    for index, step in enumerate(address):
        if isinstance(step, str):
            field = shape.by_lower_case.get(step.lower()) if shape else None
            shape = shape.fields[field] if shape and field else None
            if index and not field:
                yield index
        else:
            shape = shape and shape.item
            if isinstance(step, Named):
                yield index


def parse_path(path: str) -> Address:
    """Reads one of Pulumi's property paths, such as `loadBalancers[0].targetGroupArn` or `["cpu"]`."""
    steps = _PROPERTY_STEP.findall(path)
    return tuple(int(index) if index else quoted or star or name for quoted, index, star, name in steps)


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda match: match[1].upper(), name)


def snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def as_the_sdk_respells(path: str) -> str:
    """Respells a path of `ignore_changes` as Python's SDK does: an input's name, but not a longer path."""
    return camel_case(path) if path.isidentifier() else path

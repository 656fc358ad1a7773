"""Addresses that survive a reordering, and the path, which is an address or a pointer as users read it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..ecs.shapes import Address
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
    return "".join(map(_format_step, steps)).removeprefix(".")


def _format_step(step: str | int | Named) -> str:
    if isinstance(step, Named):
        return f"[{printable_name(step.name)}]"
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if _PLAIN_KEY.fullmatch(step) else f'["{printable_name(step)}"]'


def parse_path(path: str) -> Address:
    """Reads one of Pulumi's property paths, such as `loadBalancers[0].targetGroupArn` or `["cpu"]`."""
    steps = _PROPERTY_STEP.findall(path)
    return tuple(int(index) if index else quoted or star or name for quoted, index, star, name in steps)


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda match: match[1].upper(), name)


def snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def as_the_sdk_respells(path: str) -> str:
    """Python's SDK respells a whole input's name in `ignore_changes`, but no longer path."""
    return camel_case(path) if path.isidentifier() else path

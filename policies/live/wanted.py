"""Decides what to look for in the source, for one address in a resource."""

from typing import Any, NamedTuple

from ..compare.difference import members
from ..ecs.shapes import shape_at
from ..jsontext import OBJECTS
from ..jsontext.placeholders import Pending
from ..model import Named, NamedAddress, Opaque, Resource


class SentMap(NamedTuple):
    entries: tuple[tuple[str, "Sent"], ...]


class SentList(NamedTuple):
    items: tuple["Sent", ...]


Sent = SentMap | SentList | str | None  # None is what cannot be compared with the source, such as an unknown value


class Wanted(NamedTuple):
    container: str | None  # None for an input or an option of the resource itself
    path: tuple[str, ...]  # the keys down to the field, without the indexes of lists
    values: frozenset[str] | None = None  # that are sent there, if they are known
    variable: str | None = None  # the name of a variable or a secret in that field
    is_repeated: bool = False  # the container has that variable more than once
    content: Sent = None  # of the field


def what_to_find(resource: Resource, address: NamedAddress) -> Wanted | None:
    """What is absent has no line, so then the field that should hold it is wanted."""
    in_containers = not (address and isinstance(address[0], str))
    container = str(address[0].name) if address and isinstance(address[0], Named) else None
    if in_containers and container is None:
        return None
    value: Any = resource.decoded.sent if in_containers else dict(resource.inputs)
    holders = []
    for depth, step in enumerate(address):
        holders.append(value)
        value = members(value, address[:depth]).get(step)
    match address:
        case (Named(), "environment" | "secrets" as field, Named(name), *_):
            entries = [each for each in holders[2] or () if isinstance(each, OBJECTS) and each.get("name") == name]
            values = _as_literals(*(each.get("value", each.get("valueFrom")) for each in entries))
            return Wanted(container, (field,), values, name, len(entries) > 1) if entries and name else None
        case (Named(), "user") if value is None:
            return what_to_find(resource, (address[0], "firelensConfiguration"))
        case ("ignoreChanges" | "replacementTrigger" as option,):
            return Wanted(None, (option,))
        case (*_, str(key)) if key and (value is not None or (in_containers and _is_stray(address))):
            path = tuple(step for step in address if isinstance(step, str))
            return Wanted(container, path, None if value is None else _as_literals(value), content=_as_sent(value))
    return what_to_find(resource, address[:-1]) if address[1:] and not isinstance(address[-1], Named) else None


def _is_stray(address: NamedAddress) -> bool:
    """Whether this is a key that the provider drops. It is written in the source, although it is not sent."""
    try:
        holder = shape_at(tuple(0 if isinstance(step, Named) else step for step in address[:-1]))
    except KeyError:
        return False
    return holder.kind == "object" and address[-1] not in holder.fields


def _as_sent(value: Any) -> Sent:
    if isinstance(value, OBJECTS):
        return SentMap(tuple((key, _as_sent(each)) for key, each in value.items()))
    if isinstance(value, (list, tuple)):
        return SentList(tuple(_as_sent(each) for each in value))
    return next(iter(_as_literals(value) or ()), None)


def _as_literals(*values: Any) -> frozenset[str] | None:
    """The values as they would be written. None if one is unknown, a list or a map."""
    present = [each for each in values if each is not None]
    if any(isinstance(each, (Opaque, Pending)) or not isinstance(each, (str, int, float)) for each in present):
        return None
    return frozenset(str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in present)

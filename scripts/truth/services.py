"""Draws small services. Each has one value that stands somewhere, and perhaps a second change beside it."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

# Whether `why` and `up` get `--refresh`, or a `pulumi refresh` is saved before them.
Mode = Literal["plain", "refresh", "saved refresh"]

CHANGING = ("random", "clock")
_ANY = ("steady", "edited", "edited", *CHANGING)
_NEW_VALUE = ("edited", *CHANGING)


@dataclass(frozen=True)
class Service:
    name: str
    place: str  # where the value stands, or what else is special. program.py builds each
    value: str  # steady, edited, random or clock
    text: str  # how the containers' text is built
    secret: bool
    beside: str  # the second change
    age: str  # deployed, new, renamed or removed
    outside: str = ""  # what happens to it outside Pulumi, after the first deployment


@dataclass(frozen=True)
class _Place:
    weight: int
    values: tuple[str, ...] = _ANY
    in_awsx: bool = False  # whether an awsx service can have it
    may_be_new: bool = True
    needs: tuple[int, ...] = ()  # the first version of the CLI that has the feature


_PLACES = {
    "variable": _Place(10, in_awsx=True),
    "task tag": _Place(3),
    "task tag, replaceOnChanges": _Place(3, _NEW_VALUE),
    "replacementTrigger": _Place(3, _NEW_VALUE, needs=(3, 215)),
    "service tag": _Place(3, in_awsx=True),
    "service trigger": _Place(3, in_awsx=True),
    "service trigger, forced": _Place(3, in_awsx=True),
    "service count": _Place(3, ("edited",), in_awsx=True),
    "service launch type": _Place(3, ("edited",)),
    "subnets in any order": _Place(3, ("steady", "edited", "edited"), in_awsx=True),
    "role description": _Place(3),
    "role description, edited path": _Place(3, CHANGING, may_be_new=False),
    "role path": _Place(3),
    "role's logical name": _Place(4, _NEW_VALUE),
    "log group's name": _Place(4, _NEW_VALUE, in_awsx=True),
    "log group's class": _Place(3, ("steady",), in_awsx=True, may_be_new=False),
    "named log group's class": _Place(3, ("steady",), may_be_new=False),
    "deletedWith": _Place(3, ("edited",), may_be_new=False, needs=(3, 260)),
    "parameter, by version": _Place(3, _NEW_VALUE),
    "parameter, by value": _Place(3, in_awsx=True),
    "parameter, read at start": _Place(3, in_awsx=True),
    "secret, read at start": _Place(3, in_awsx=True),
    "secret, by its version's arn": _Place(4, _NEW_VALUE),
    "secret, by version": _Place(3),
    "security group": _Place(3, in_awsx=True),
    "command before an image": _Place(3, in_awsx=True),
    "image argument": _Place(3, in_awsx=True),
    "image argument, with a token": _Place(3, in_awsx=True),
    "awsx image argument": _Place(4, in_awsx=True),
    "image argument, named by tag": _Place(3, in_awsx=True),
    "image context": _Place(3, ("edited",), in_awsx=True, may_be_new=False),
    "image's provider": _Place(3, ("edited",), may_be_new=False),
    "provider's default tags": _Place(3, _NEW_VALUE),
    "provider's region": _Place(3, ("edited",), may_be_new=False),
    "bare family": _Place(3, ("steady", "edited"), may_be_new=False),
    "ignored revision": _Place(3, ("steady", "edited"), may_be_new=False),
    "tasks that fail": _Place(3, ("steady",), may_be_new=False),
    "import": _Place(3, ("steady",), may_be_new=False),
    "size in units": _Place(3, ("steady",), may_be_new=False),
}
_TEXTS = {"json_dumps": 10, "concat": 2, "callback": 5, "variables by a callback": 2, "awsx": 2}
_BESIDE = {"": 18, "memory": 5, "new image": 4, "fault": 4, "fault fixed": 3, "duplicate removed": 3}
_AGES = {"deployed": 82, "new": 12, "renamed": 3, "removed": 3}
_OUTSIDE = {"": 26, "log group deleted": 3, "service deleted": 2, "tag added": 2, "CI deployed": 2, "CI tracked": 4}


def draw(chance: random.Random, size: int, mode: Mode, cli: tuple[int, ...]) -> list[Service]:
    """The places are dealt like cards, so that no seed is short of one."""
    deck = [name for name, each in _PLACES.items() if each.needs <= cli for _ in range(each.weight)]
    places = chance.sample(deck * math.ceil(size / len(deck)), size)
    return [_service_at(place, f"s{number}", chance, mode) for number, place in enumerate(places)]


def _service_at(place: str, name: str, chance: random.Random, mode: Mode) -> Service:
    def pick(weights: dict[str, int]) -> str:
        return chance.choices(list(weights), list(weights.values()))[0]

    row, text, age = _PLACES[place], pick(_TEXTS), pick(_AGES)
    service = Service(
        name,
        place,
        value=chance.choice(row.values),
        text="json_dumps" if text == "awsx" and not row.in_awsx else text,
        secret=chance.random() < 0.3,
        beside=pick(_BESIDE),
        age=age if row.may_be_new else "deployed",
    )
    if mode == "plain" or not (outside := pick(_OUTSIDE)):
        return service
    beside = "memory" if outside.startswith("CI") and chance.random() < 0.4 else ""
    return Service(name, "variable", "steady", "json_dumps", chance.random() < 0.6, beside, "deployed", outside)


def kinds_of(service: Service, mode: Mode) -> Iterator[str]:
    """For the counts. A new service has no history, so it shows few kinds."""
    if service.age != "deployed":
        yield f"a service that is {service.age}"
        return
    yield (
        f"{service.outside}, with a secret"
        if service.outside == "CI tracked" and service.secret
        else service.outside or service.place
    )
    if service.beside:
        yield f"beside it: {service.beside}"
    if service.beside.startswith(("fault", "duplicate")) and "callback" in service.text:
        yield f"{service.beside}, and a callback"
    if service.outside and mode == "saved refresh":
        yield "an outside change, and a saved refresh"

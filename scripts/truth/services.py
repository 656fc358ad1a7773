"""Draws small services. Each has one value that stands somewhere, and perhaps a second change beside it."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

# Whether `why` and `up` get `--refresh`, or a `pulumi refresh` is saved before them.
Mode = Literal["plain", "refresh", "saved refresh"]
# The kinds of service that one stack holds. A `basic` service has its value in one place. A `tangled` one has a
# look-alike or an exemption. In a `context` stack only build contexts differ, so that nothing else makes `why` preview
# twice. `apply` is apart because one skipped callback puts each deletion in its stack in doubt.
Family = Literal["basic", "tangled", "context", "apply"]
# The resource that the config exempts from `changing-values`: the planted root's, or one whose change only looks alike.
Exempt = Literal["", "root", "bystander"]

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
    exempt: Exempt = ""

    @property
    def is_changing(self) -> bool:
        """Whether its value is new on every run."""
        return self.value in CHANGING

    @property
    def has_look_alike(self) -> bool:
        """Whether the text of its variable also stands in a resource upstream, without flowing from there."""
        return self.place.startswith(("one value", "one text"))

    @property
    def logical_name(self) -> str:
        """The name of the service's resource in the next deployment."""
        return f"{self.name}-renamed" if self.age == "renamed" else self.name

    @property
    def task_name(self) -> str:
        return self.logical_name if self.text == "awsx" else f"{self.name}-task"

    @property
    def has_new_task(self) -> bool:
        """Whether its task definition is a new resource. awsx names that after the service, so a rename makes one."""
        return self.age == "new" or (self.age == "renamed" and self.text == "awsx")

    @property
    def exempted_resource(self) -> str | None:
        """The name of the resource that the config exempts."""
        if not self.exempt:
            return None
        if self.exempt == "bystander" or self.place == "log group's name":
            return f"{self.name}-up"
        return f"{self.name}-image" if "image" in self.place else self.task_name

    @property
    def is_left_out(self) -> bool:
        """Whether a preview skips the callback that makes this service, because the command before it will run."""
        if self.place != "made inside an apply" or self.age == "removed":
            return False
        return self.value != "steady" or self.age == "new"


@dataclass(frozen=True)
class _Place:
    weight: int
    values: tuple[str, ...] = _ANY
    in_awsx: bool = False  # whether an awsx service can have it
    may_be_new: bool = True
    needs: tuple[int, ...] = ()  # the first version of the CLI that has the feature


_BASIC_PLACES = {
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
_TANGLED_PLACES = {
    "one value in a tag and a variable": _Place(4, _NEW_VALUE, in_awsx=True),
    "one value in a description and a variable": _Place(3, _NEW_VALUE, in_awsx=True),
    "one text in a tag, inside a variable": _Place(2, _NEW_VALUE, in_awsx=True, may_be_new=False),
    "one text in a tag, inside a variable as a word": _Place(2, _NEW_VALUE, may_be_new=False),
    "one text in a description, inside a variable": _Place(2, _NEW_VALUE, may_be_new=False),
    # These are here to be exempted.
    "file in an image's context": _Place(2, CHANGING, may_be_new=False),
    "variable": _Place(2, CHANGING),
    "log group's name": _Place(2, CHANGING),
    "image argument": _Place(2, CHANGING),
}
_PLACES: dict[Family, dict[str, _Place]] = {
    "basic": _BASIC_PLACES,
    "tangled": _TANGLED_PLACES,
    "context": {"file in an image's context": _Place(1, ("steady", *_NEW_VALUE), in_awsx=True, may_be_new=False)},
    "apply": {"made inside an apply": _Place(2), "variable": _Place(1)},
}
_TEXTS = {"json_dumps": 10, "concat": 2, "callback": 5, "variables by a callback": 2, "awsx": 2}
_BESIDE = {"": 18, "memory": 5, "new image": 4, "fault": 4, "fault fixed": 3, "duplicate removed": 3}
_AGES = {"deployed": 82, "new": 12, "renamed": 3, "removed": 3}
_OUTSIDE = {"": 26, "log group deleted": 3, "service deleted": 2, "tag added": 2, "CI deployed": 2, "CI tracked": 4}


def draw(chance: random.Random, size: int, mode: Mode, family: Family, cli: tuple[int, ...]) -> list[Service]:
    """Draws the services of one stack. The places are dealt like cards, so that no seed is short of one."""
    deck = [name for name, each in _PLACES[family].items() if each.needs <= cli for _ in range(each.weight)]
    places = chance.sample(deck * math.ceil(size / len(deck)), size)
    return [_draw_service(place, f"s{number}", chance, mode, family) for number, place in enumerate(places)]


def _draw_service(place: str, name: str, chance: random.Random, mode: Mode, family: Family) -> Service:
    def pick(weights: dict[str, int]) -> str:
        return chance.choices(list(weights), list(weights.values()))[0]

    row = _PLACES[family][place]
    text = pick(_TEXTS)
    age = pick(_AGES)
    service = Service(
        name,
        place,
        value=chance.choice(row.values),
        text="json_dumps" if text == "awsx" and not row.in_awsx else text,
        secret=chance.random() < 0.3,
        beside=pick(_BESIDE),
        age=age if row.may_be_new else "deployed",
    )
    if family == "context":
        return replace(service, beside="")
    if family == "tangled":
        return replace(service, exempt=_draw_exemption(service, chance))
    outside = pick(_OUTSIDE) if family == "basic" and mode != "plain" else ""
    if not outside:
        return service
    beside = "memory" if outside.startswith("CI") and chance.random() < 0.4 else ""
    return Service(name, "variable", "steady", "json_dumps", chance.random() < 0.6, beside, "deployed", outside)


def _draw_exemption(service: Service, chance: random.Random) -> Exempt:
    choices: list[Exempt] = [""]
    if service.is_changing and service.text != "awsx":  # awsx gives one name to the task definition and the service
        if not service.place.startswith("one text"):  # there the root is an edit, which needs no exemption
            choices.append("root")
        if service.has_look_alike:
            choices.append("bystander")
    return chance.choice(choices)


def list_kinds(service: Service, mode: Mode, family: Family) -> Iterator[str]:
    """Names the kinds that a service is counted under. Each family counts only what it is there to test."""
    if family == "basic":
        yield from _list_basic_kinds(service, mode)
    elif service.age != "removed":
        yield service.place
        if service.exempt:
            yield f"an exemption of the {service.exempt}"


def _list_basic_kinds(service: Service, mode: Mode) -> Iterator[str]:
    """Names the kinds of a basic service. A new service has no history, so it shows few."""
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

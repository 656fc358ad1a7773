"""What `explain` and `diff` say of one resource."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal

from ..compare.difference import Difference
from ..model import Finding, NamedAddress, Resource
from ..runner.exemptions import Exemption

Origin = Literal["perpetual", "edit", "drift", "follows"]


class Basis(Enum):
    """The evidence for a cause's origin."""

    STORED = auto()  # the program sends what it sent last time, and AWS stored something else
    CLOCK = auto()  # the value is the time of the run
    TWO_PREVIEWS = auto()  # the value differs between two previews of the same program
    TWO_PREVIEWS_UPSTREAM = auto()  # the same, where only a deployment can show whether that reaches ECS
    REPLAY = auto()  # the difference is in what a callback made from placeholders
    PROVIDER = auto()  # a provider that is not modelled here finds a change in the same inputs
    NEW = auto()  # the resource is new
    EDIT = auto()  # the program sends something else than last time
    REFRESH = auto()  # the difference appeared only with the refresh
    TRACKED_REVISION = auto()  # with `trackLatest`, what is stored may be someone else's revision
    FOLLOWS = auto()  # the value comes from another resource that changes
    HIDDEN = auto()  # the value is secret
    TWO_FILES = auto()  # which have no history


class Quirk(Enum):
    """What else is known of a difference, and changes its fix."""

    RESPELT = auto()  # between a name and an ARN
    BUILD_CONTEXT = auto()  # the hash of an image's build context
    RESOURCE_NAME = auto()  # it is the name that the program gives the resource
    CALENDAR = auto()  # it may be the date of the run
    HASH_OF_CHANGES = auto()  # awsx's family, which follows the other differences
    HASH_OF_MENDING = auto()  # awsx's family, which changed because the program now sends what is stored
    HASH_OF_SPELLING = auto()  # awsx's family, which changed with a difference that the provider forgives


_ORIGINS: dict[Basis, Origin] = {
    Basis.STORED: "perpetual",
    Basis.CLOCK: "perpetual",
    Basis.TWO_PREVIEWS: "perpetual",
    Basis.NEW: "edit",
    Basis.EDIT: "edit",
    Basis.REFRESH: "drift",
    Basis.TRACKED_REVISION: "drift",
    Basis.FOLLOWS: "follows",
}


@dataclass(frozen=True)
class Cause:
    difference: Difference
    basis: Basis
    policy: str | None = None  # that knows this cause
    finding: Finding | None = None  # by which that policy predicts it
    leaders: tuple[str, ...] = ()  # the URNs that it follows
    quirk: Quirk | None = None
    exemption: Exemption | None = None  # under which the pack lets it pass
    veiled: Difference | None = None  # as it may be printed, where that is less

    @property
    def shown(self) -> Difference:
        return self.veiled or self.difference

    @property
    def origin(self) -> Origin | None:
        return _ORIGINS.get(self.basis)


@dataclass
class Explanation:
    old: Resource
    new: Resource
    not_checked: str | None
    causes: list[Cause] = field(default_factory=list)
    forgiven: list[Difference] = field(default_factory=list)  # without their values, which would fill the memory
    notes: list[str] = field(default_factory=list)
    pending: dict[NamedAddress, str] = field(default_factory=dict)  # what may be a change, and its placeholder's form
    of_deployed: bool = False  # the new text cannot be read, so this is about the text that was last sent
    text_compared: bool = False  # whether containers were compared, whatever else could not be
    operation: str | None = None  # what a preview does to it
    forced: bool = False  # an option replaces it, whatever differs
    file: str = ""
    leaders: tuple[str, ...] = ()  # the changing resources that it takes a value from
    roots: tuple[str, ...] = ()  # where those changes start
    is_secret: Callable[[Any], bool] = field(default=lambda _: False)  # whether a value holds one of the config's

    @property
    def counted_causes(self) -> list[Cause]:
        return [cause for cause in self.causes if not cause.exemption and cause.quirk is not Quirk.HASH_OF_CHANGES]

    @property
    def own_causes(self) -> list[Cause]:
        return [
            each for each in self.causes if each.basis is not Basis.FOLLOWS and each.quirk is not Quirk.HASH_OF_CHANGES
        ]

    @property
    def is_root(self) -> bool:
        """Whether it changes for a reason of its own, even if that is not known."""
        return bool(self.own_causes) or self.forced or (self.operation in ("update", "replace") and not self.leaders)

    @property
    def only_follows(self) -> bool:
        return bool(self.causes) and all(cause.origin == "follows" for cause in self.causes)

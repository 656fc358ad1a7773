"""What `explain` and `diff` say of one resource."""

from dataclasses import dataclass, field
from typing import Literal

from ..compare.difference import Difference
from ..model import NamedAddress, Resource

Origin = Literal["perpetual", "edit", "drift", "follows"]


@dataclass(frozen=True)
class Cause:
    difference: Difference
    origin: Origin | None  # None for two files, which have no history, and for a value that is hidden
    policy: str | None = None
    fix: str | None = None
    basis: str | None = None  # words for the origin, where its usual ones would mislead


@dataclass
class Explanation:
    old: Resource
    new: Resource
    not_checked: str | None
    causes: list[Cause] = field(default_factory=list)
    forgiven: list[Difference] = field(default_factory=list)  # without their values, which would fill the memory
    notes: list[str] = field(default_factory=list)
    pending: list[NamedAddress] = field(default_factory=list)  # placeholders, which may or may not be changes
    of_deployed: bool = False  # the new text cannot be read, so this is about the text that was last sent
    text_compared: bool = False  # whether containers were compared, whatever else could not be
    operation: str | None = None  # what a preview does to it
    forced: bool = False  # an option replaces it, whatever differs
    file: str = ""

    @property
    def only_follows(self) -> bool:
        return bool(self.causes) and all(cause.origin == "follows" for cause in self.causes)

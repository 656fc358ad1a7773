"""What `explain` and `diff` say of one resource."""

from dataclasses import dataclass, field
from typing import Literal

from ..compare.difference import Difference
from ..model import NamedAddress, Resource

Origin = Literal["perpetual", "edit", "drift"]


@dataclass(frozen=True)
class Cause:
    difference: Difference
    origin: Origin | None  # None for two files, which have no history
    policy: str | None = None
    fix: str | None = None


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

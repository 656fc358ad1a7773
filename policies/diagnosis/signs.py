"""Defines a fact: one place in one resource, and each sign that was observed there. No sign is a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ..compare.difference import Difference
from ..model import Finding, NamedAddress
from ..readers import Step

ITSELF: NamedAddress = ("",)  # the place of what is true of a whole resource


class Sign(Enum):
    """Something that was observed at one place. Each value is what `--verbose` prints."""

    EDITED = "the program sends something else than the state holds as last sent"
    STORED = "the program sends what it sent last time, and AWS stored something else"
    VARIES = "it differs between two previews"
    STEADY = "it is the same in two previews"
    CLOCK = "it holds the time of a run"
    CALENDAR = "it holds the day of this run, and held that of the last"
    REFRESHED = "the difference appeared with this run's refresh"
    REWRITTEN = "a saved refresh has rewritten the state since the last update"
    TRACKED = "with `trackLatest`, what is stored may be another's revision"
    NORMALISED = "what is stored is AWS's own spelling of what is sent"
    RESPELT = "it names the same thing as before"
    LATER_REVISION = "the service runs a later revision than Pulumi registered"
    OLDER_REVISION = "the service runs an older revision than it was given"
    DEFAULT = "no update has set it: it was imported or ignored, or is a new default"
    HIDDEN = "it is secret, and was not decrypted"
    UNKNOWN = "it is not known until `pulumi up`"
    REPLAYED = "a callback made it from placeholders"
    OLD_TEXT = "the new text cannot be seen, so the one that was last sent stands in"
    NEW = "the resource is not in the state"
    GONE = "the refresh did not find the resource"
    FORCED = "the engine changes the resource, whatever the provider says"
    CONTEXT = "the hash of the build context differs"
    HASH_OF_FIX = "awsx hashes `family` from the text, which now matches what is stored"
    HASH_OF_SPELLING = "awsx hashes `family` from the text, which differs only in what the provider forgives"
    UNSEEN = "no difference can be seen"
    TWO_FILES = "two files have no history"
    FOLLOWS = "it takes its value from a resource that changes"
    MAY_NOT_REACH = "it reaches ECS only through an unknown output that may come back the same"


class Prediction(NamedTuple):
    """The policy that knows the cause of a difference, and its finding."""

    policy: str
    finding: Finding


@dataclass(frozen=True, eq=False)
class Fact:
    """What was observed at one place in one resource. The judge turns its signs into a verdict."""

    step: Step
    difference: Difference  # from what is stored to what is sent
    signs: frozenset[Sign]
    replaces: bool = False  # whether it forces a replacement, by itself
    varying: Difference | None = None  # from the second preview's value to the first's
    prediction: Prediction | None = None
    tied_to: tuple[Step, ...] = ()  # the resources whose replacement it follows, whatever its value
    copies: "Fact | None" = None  # the provider's setting that it repeats
    is_difference: bool = True  # or it only says that something there is unknown, or cannot be seen

    @property
    def input(self) -> str:
        return self.difference.input


def select_signs(conditions: Mapping[Sign, object]) -> frozenset[Sign]:
    """Selects the signs whose condition is true."""
    return frozenset(sign for sign, holds in conditions.items() if holds)

"""Defines the evidence that `why` gathers beside the preview. The other commands have only their document."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..ecs.shapes import Address
from ..model import NamedAddress, Resource
from ..model.known_secrets import KnownSecrets
from ..model.resource import SourceLine
from ..readers import Document, InputError

Hindrance = Literal["no pipe", "no plan", "no export", "no passphrase"]  # why a secret stayed hidden
HookState = Literal["on", "not needed", "switched off", "other language", "no runtime", "stood back", "failed"]


@dataclass(frozen=True)
class Live:
    """What only `why` has, since it runs Pulumi itself."""

    # How the stack was observed.
    previews: int = 0  # how many were run
    errors: Sequence[InputError] = ()  # failures that keep the answer from being whole
    asides: Sequence[InputError] = ()  # failures that were overcome, which go to standard error alone
    notes: Callable[[], Sequence[str]] = field(default=tuple)  # for the answer, once all has been observed
    hindrance: Hindrance | None = None
    again: Document | None = None  # a second preview of the same program

    # What earlier runs and refreshes did.
    refreshed: bool = False  # whether this preview refreshes
    rewritten: Collection[str] = ()  # the URNs whose state a saved refresh has changed since the last update
    refresh_deleted_something: bool = False  # whether such a refresh dropped a resource from the state
    sent_at: Mapping[str, float] = field(default_factory=dict)  # by URN, where the preview leaves the time out

    # What the hook saw inside the program. The mappings are by a task definition's URN.
    hook: HookState = "not needed"
    hook_events: Mapping[str, Collection[str]] = field(default_factory=dict)
    replayed: Mapping[str, Sequence[Address]] = field(default_factory=dict)  # the places that a callback made
    may_miss_resources: bool = False  # the preview skipped a callback in which the program may make resources

    # What the project's files hold.
    secrets: KnownSecrets = field(default_factory=KnownSecrets)
    written_at: Callable[[Resource, NamedAddress], SourceLine | None] = field(default=lambda *_: None)

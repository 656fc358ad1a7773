"""All that is known of one stack before anything is judged. `explain` has only the document."""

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

    previews: int = 0
    errors: Sequence[InputError] = ()
    asides: Sequence[InputError] = ()  # failures that were overcome, which go to standard error alone
    notes: Callable[[], Sequence[str]] = field(default=tuple)  # on how the stack was observed, once all is asked
    again: Document | None = None  # a second preview of the same program
    refreshed: bool = False
    rewritten: Collection[
        str
    ] = ()  # the URNs whose state a refresh has changed, if one was saved since the last update
    sent_at: Mapping[str, float] = field(default_factory=dict)  # by URN, where the preview leaves the time out
    refresh_deleted_something: bool = False
    may_miss_resources: bool = False  # the preview skipped a callback in which the program may make resources
    hindrance: Hindrance | None = None
    hook: HookState = "not needed"
    hook_events: Mapping[str, Collection[str]] = field(default_factory=dict)  # by a task definition's URN
    replayed: Mapping[str, Sequence[Address]] = field(default_factory=dict)  # the places that a callback made there
    secrets: KnownSecrets = field(default_factory=KnownSecrets)
    written_at: Callable[[Resource, NamedAddress], SourceLine | None] = field(default=lambda *_: None)

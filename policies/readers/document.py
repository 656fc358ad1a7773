"""What a reader is given and what it gives, whatever the kind of file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..ecs.shapes import Address
from ..jsontext.placeholders import as_json
from ..jsontext.syntax import ENCODE, Position, UnreadableError, parse_json
from ..model import Finding, Resource
from ..provider.versions import Version


class InputError(Exception):
    """A file cannot be used. `problem` completes a sentence whose subject is the file."""

    def __init__(self, file: str, problem: str, quoted: Sequence[str] = ()) -> None:
        super().__init__(problem)
        self.quoted = quoted  # the lines of another program's own error
        self.file = file
        self.problem = problem


class NoEcsError(InputError):
    """A file has nothing to do with ECS."""


class OtherFormatError(InputError):
    """A file is sound, but of a kind that this product does not read."""


@dataclass(frozen=True)
class Assumptions:
    """What the user's options say about things that a file may leave out."""

    provider_version: Version | None = None
    network_mode: str | None = None
    placeholders: bool = True  # whether a definition file may be a template


@dataclass(frozen=True)
class Step:
    """What a preview would do to one resource."""

    operation: Literal["create", "replace", "update", "same", "delete"]
    new: Resource
    old: Resource | None  # the state that the provider compared with
    before_refresh: Resource | None
    changed: tuple[Address, ...]  # where the provider found a change
    forced_by: str | None = None  # the option that replaces it, whatever the provider says
    planned_outputs: Mapping[str, Any] | None = None  # only a plan holds them
    replacing: frozenset[str] = frozenset()  # the reasons that force the replacement, where the preview gives them
    deletes_first: bool = False  # it is deleted before it is replaced
    deletes_old: bool = False  # although it is shown as an update, the old one is deleted
    is_gone: bool = False  # the refresh did not find it
    was_imported: bool = False  # it was imported, and has not been updated since
    provider_is_upgraded: bool = False

    def __post_init__(self) -> None:
        """Makes a place that is secret on one side secret on all, since the others hold its old or its new value."""
        sides = {name: side for name in ("new", "old", "before_refresh") if (side := getattr(self, name))}
        secrets = frozenset(place for side in sides.values() for place in side.secrets)
        for name, side in sides.items():
            if side.secrets != secrets:
                object.__setattr__(self, name, replace(side, secrets=secrets))

    @property
    def changes(self) -> bool:
        return self.operation in ("create", "update", "replace")

    @property
    def reasons(self) -> set[str]:
        """The inputs in which the provider found a change."""
        return {str(address[0]) for address in self.changed}


@dataclass(frozen=True)
class Document:
    name: str
    kind: Literal["definitions", "change", "export", "preview"]  # a "change" is the old and the new text of one task
    resources: Sequence[Resource]
    steps: Sequence[Step] = ()  # of a preview
    other_steps: Sequence[Step] = ()  # that change a resource of any other type, or delete an image
    parents: Mapping[str, str] = field(default_factory=dict)  # by URN, where the parent is a component
    complete: bool = True  # a preview leaves out what it neither changes nor refreshes
    stack: str | None = None  # as `project/stack`
    unread: Sequence[str] = ()  # the URNs of ECS resources of a type that nothing here reads
    refreshed: bool = False
    failed: bool = False  # a preview that stopped on an error
    position_of: Callable[[Resource, Finding], Position] | None = None  # in a file that people edit


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    named_by_user: bool  # then it gets the benefit of the doubt, unlike one that was found in a folder
    json_text: str  # `text`, with a template's placeholders rewritten as JSON
    value: Any = None
    error: UnreadableError | None = None  # why there is no value


def parse_source(name: str, text: str, named_by_user: bool, assumptions: Assumptions) -> Source:
    try:
        return Source(name, text, named_by_user, text, parse_json(text))
    except UnreadableError as error:
        failed = Source(name, text, named_by_user, as_json(text) if assumptions.placeholders else text, error=error)
    if failed.json_text == text:
        return failed
    try:
        return Source(name, text, named_by_user, failed.json_text, parse_json(failed.json_text))
    except UnreadableError as error:
        if error.fix == ENCODE:  # which is no advice for a template
            error.fix = "correct the template there"
        return Source(name, text, named_by_user, failed.json_text, error=error)

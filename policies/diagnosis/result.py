"""The diagnosis of one stack, as a value. Every verdict has been reached, and outputs only put it into words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..compare.difference import Difference
from ..jsontext.syntax import Position
from ..model import Finding, NamedAddress, Resource
from ..model.known_secrets import KnownSecrets
from ..model.quoting import NO_SECRETS
from ..model.resource import SourceLine
from ..readers import InputError, Step
from ..runner.exemptions import Exemption
from ..runner.result import Result
from .judge import Origin, Verdict
from .signs import Fact, Sign

Fate = Literal["created", "redeployed", "updated", "replaced", "deleted", "unchanged"]
WarningKind = Literal["stale-secret", "stale-image", "ignored-revision", "not-live", "rollback", "image-deleted"]
Level = Literal["error", "warning", "notice"]
ProblemKind = Literal["perpetual", "mandatory", "drift", "unexplained", "advisory", "edit", "exempted", "forgiven"]
Headline = Literal["every run", "failed", "no ECS", "exempted", "changes", "warnings", "unchecked", "quiet"]

# In the order in which they are reported.
LEVELS: dict[ProblemKind, Level] = {
    "perpetual": "error",
    "mandatory": "error",
    "drift": "warning",
    "unexplained": "warning",
    "advisory": "warning",
    "edit": "notice",
    "exempted": "notice",
    "forgiven": "notice",
}
# Any of these gives exit 2, unless there is a reason to exit 1.
INCOMPLETE = ("pulumi failed", "preview failed", "nothing checked", "no ecs")


def exit_code(found: Collection[str], fail_on: Collection[str]) -> int:
    """For every command. `found` holds the words of `--fail-on` that apply, and why the answer is not whole."""
    if "unusable file" in found:
        return 2
    return 1 if any(word in found for word in fail_on) else 2 if any(word in found for word in INCOMPLETE) else 0


@dataclass(frozen=True)
class Gap:
    """A file that was not checked, or not in full, or one resource in it."""

    file: str
    reason: str
    failed: bool = False  # a preview that failed
    resource: Resource | None = None
    next_step: str | None = None


@dataclass(frozen=True)
class Located:
    """A finding, and where it was found."""

    result: Result
    finding: Finding
    file: str
    position: Position | None = None  # in a definition file
    value: str | None = None  # the JSON that it is about, with --show-values
    exemption: Exemption | None = None  # that hides it
    written_at: SourceLine | None = None

    @property
    def level(self) -> str:
        return self.result.level_of(self.finding)

    @property
    def resource(self) -> Resource:
        return self.result.resource

    @property
    def policy(self) -> str:
        return self.result.rule.name


@dataclass(frozen=True, eq=False)
class Cause:
    """A fact, judged."""

    fact: Fact
    signs: frozenset[Sign]
    verdict: Verdict
    policy: str | None
    fix: str | None
    exemption: Exemption | None
    values: Difference | None  # if they were asked for
    written_at: SourceLine | None

    @property
    def origin(self) -> Origin | None:
        return self.verdict.origin

    @property
    def resource(self) -> Resource:
        return self.fact.step.new

    @property
    def difference(self) -> Difference:
        return self.fact.difference

    @property
    def is_root(self) -> bool:
        return self.origin != "follows"


class DefinitionLine(NamedTuple):
    """One line of a whole definition."""

    mark: str  # how it differs
    depth: int
    text: str


@dataclass(frozen=True)
class Change:
    """What is said of one resource."""

    step: Step
    operation: str | None  # what a preview does to it
    causes: Sequence[Cause] = ()
    roots: Sequence[str] = ()  # the URNs of the other resources where its changes start
    not_checked: str | None = None
    is_compared: bool = False  # whether containers were compared, whatever else could not be
    pending: Mapping[NamedAddress, str] = field(default_factory=dict)  # what may change, and its placeholder's form
    forgiven: Sequence[Difference] = ()  # without their values, which would fill the memory
    notes: Sequence[str] = ()
    definition: Sequence[DefinitionLine] = ()  # for `--full`, once the change has been made safe to print

    @property
    def resource(self) -> Resource:
        return self.step.new

    @property
    def differences(self) -> list[Cause]:
        return [cause for cause in self.causes if cause.fact.is_difference]


class ServiceWarning(NamedTuple):
    kind: WarningKind
    cause: Resource
    brief: str  # for the service's row
    message: str
    fix: str


class Rollback(NamedTuple):
    service: Resource
    running: int
    planned: int
    fix: str


@dataclass(frozen=True)
class Outcome:
    """What the run does to a service, or to another resource whose change reaches none."""

    resource: Resource
    fate: Fate
    certain: bool = True
    every_run: bool | None = False
    recurring: Fate | None = None  # what later runs do to it, for a cause that is not exempted
    causes: Sequence[Cause] = ()  # at its roots
    warnings: Sequence[ServiceWarning] = ()
    renamed: Resource | None = None  # the other half of a rename without an alias
    tasks: Sequence[str] = ()  # the URNs of the task definitions that it runs


@dataclass(frozen=True)
class Problem:
    """One mistake or one edit, however many resources show it."""

    kind: ProblemKind
    members: Sequence[Cause | Located]  # the first is the one to quote
    place: SourceLine | None  # the line to edit
    reaches: Sequence[Outcome]


class Answer(NamedTuple):
    headline: Headline
    recurring: Sequence[Outcome] = ()
    others: Sequence[Outcome] = ()  # that change in this run
    mandatory: int = 0
    unexplained: int = 0


@dataclass(frozen=True)
class Diagnosis:
    file: str
    kind: str | None  # of what was read. None if Pulumi gave nothing
    stack: str | None  # as `project/stack`
    answer: Answer
    found: frozenset[str]  # for `exit_code`
    tasks: Sequence[Change] = ()
    related: Sequence[Change] = ()  # the roots come first
    services: Sequence[Outcome] = ()
    others: Sequence[Outcome] = ()
    rollbacks: Sequence[Rollback] = ()
    findings: Sequence[Located] = ()
    exempted: Sequence[Located] = ()
    problems: Sequence[Problem] = ()
    gaps: Sequence[Gap] = ()  # beside those of the task definitions
    unseen: Sequence[Gap] = ()  # the task definitions that were not checked
    partly_seen: Sequence[Gap] = ()
    notes: Sequence[str] = ()  # on how the stack was observed
    errors: Sequence[InputError] = ()
    previews: int = 0
    refreshed: bool = False
    asides: Sequence[InputError] = ()  # failures that did not keep the answer from being whole
    secrets: KnownSecrets = NO_SECRETS  # to hide when it is printed

    @property
    def is_quiet(self) -> bool:
        """Whether there is nothing to say of any one resource."""
        changes = any(each.fate != "unchanged" or each.warnings for each in self.services)
        notes = any(each.notes[1:] for each in self.tasks)  # the first says only that it is not replaced
        return not (changes or notes or self.others or self.problems or self.gaps or self.unseen or self.rollbacks)

    def exit_code(self, fail_on: Collection[str]) -> int:
        return exit_code(self.found, fail_on)

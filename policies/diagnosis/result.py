"""The diagnosis of one stack, as a value. Every verdict has been reached, and outputs only put it into words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar, get_args

from ..compare.difference import Difference
from ..jsontext.syntax import Position
from ..model import Finding, Level, NamedAddress, Resource
from ..model.known_secrets import KnownSecrets
from ..model.quoting import NO_SECRETS
from ..model.resource import SourceLine
from ..readers import InputError, Step
from ..rules import RULES, definition_known
from ..runner.exemptions import Exemption
from ..runner.result import Result
from .judge import Origin, Verdict
from .signs import Fact, Sign

# The members of these three stand in order, the gravest first.
Fate = Literal["deleted", "replaced", "redeployed", "created", "updated", "unchanged"]
Headline = Literal["every run", "failed", "no ECS", "exempted", "changes", "warnings", "unchecked", "quiet"]
ProblemKind = Literal[
    # Causes and findings.
    "perpetual",
    "mandatory",
    "drift",
    "unexplained",
    "advisory",
    "edit",
    "exempted",
    "forgiven",  # a finding that only an older provider turns into a diff
    "unlisted",  # a finding that the text leaves out
    # The others.
    "warning",
    "gap",
    "checked in part",
    "change",  # that this run changes one resource, for whatever reason
    "failure",
    "no ECS",
]
WarningKind = Literal[
    "stale-secret",
    "stale-image",
    "ignored-revision",
    "not-live",
    "rollback",
    "image-deleted",
    "rename",
    "refused",
    "scaled-to-zero",
]

FATES: tuple[Fate, ...] = get_args(Fate)
KINDS: tuple[ProblemKind, ...] = get_args(ProblemKind)
_HEADLINES: tuple[Headline, ...] = get_args(Headline)
_HEADLINE_OF_KIND: dict[ProblemKind, Headline] = {
    "failure": "failed",
    "no ECS": "no ECS",
    "change": "changes",
    "warning": "warnings",
    "gap": "unchecked",
}
_ORDER_OF_POLICIES = {rule.name: index for index, rule in enumerate(RULES)}
# Any of these words gives exit 2, unless there is a reason to exit 1. A file that cannot be used always gives exit 2.
INCOMPLETE = ("pulumi failed", "preview failed", "nothing checked", "no ecs")

MemberType = TypeVar("MemberType")


def exit_code(found: Collection[str], fail_on: Collection[str]) -> int:
    """The exit code of any command. `found` holds the words that select its problems."""
    if "unusable file" in found:
        return 2
    if any(word in found for word in fail_on):
        return 1
    return 2 if any(word in found for word in INCOMPLETE) else 0


@dataclass(frozen=True)
class Gap:
    """A file that was not checked, or not in full, or one resource in it."""

    file: str
    reason: str
    failed: bool = False  # the file is a preview that failed
    resource: Resource | None = None
    next_step: str | None = None
    is_partial: bool = False  # the task definition was checked, but for some of its values
    may_hide_a_fault: bool = False  # that changes the task definition on every run


@dataclass(frozen=True, eq=False)
class Located:
    """A policy's finding, together with its resource and the place where it was found."""

    result: Result
    finding: Finding
    file: str
    position: Position | None = None  # in a definition file
    value: str | None = None  # the JSON that it is about, with --show-values
    exemption: Exemption | None = None
    written_at: SourceLine | None = None
    is_reported: bool = True  # false if its policy was run only to predict the next run

    @property
    def level(self) -> Level:
        return self.result.level_of(self.finding)

    @property
    def resource(self) -> Resource:
        return self.result.resource

    @property
    def policy(self) -> str:
        return self.result.rule.name


@dataclass(frozen=True, eq=False)
class Cause:
    """A fact, with the judge's verdict on it."""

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


Reason = Cause | Located  # what was observed, or what a policy predicts


class DefinitionLine(NamedTuple):
    """One line of a whole definition."""

    mark: str  # how it differs
    depth: int
    text: str


@dataclass(frozen=True)
class Change:
    """All the differences of one resource, whether they start there or follow another."""

    step: Step
    operation: str | None  # what a preview does to it
    causes: Sequence[Cause] = ()
    roots: Sequence[str] = ()  # the URNs of the other resources where its changes start
    not_checked: str | None = None
    is_compared: bool = False  # whether containers were compared, whatever else could not be
    pending: Mapping[NamedAddress, str] = field(default_factory=dict)  # what may change, and its placeholder's form
    forgiven: Sequence[Difference] = ()  # without their values, which would fill the memory
    why_not_compared: str | None = None  # such as "It will be created"
    hints: Sequence[str] = ()  # on what the user could do to get a better answer
    definition: Sequence[DefinitionLine] = ()  # for `--full`, once the change has been made safe to print

    @property
    def resource(self) -> Resource:
        return self.step.new

    @property
    def differences(self) -> list[Cause]:
        return [cause for cause in self.causes if cause.fact.is_difference]

    @property
    def notes(self) -> list[str]:
        return [*filter(None, [self.why_not_compared]), *self.hints]


class MoveBack(NamedTuple):
    """The numbers of the revision that a service runs, and of the older one that this run gives it."""

    running: int
    planned: int


@dataclass(frozen=True)
class ServiceWarning:
    """Something that will not arrive at a service, or that this run undoes or destroys there."""

    kind: WarningKind
    service: Resource
    cause: Resource
    brief: str  # for the service's row
    message: str
    fix: str
    moves_back: MoveBack | None = None
    finding: Located | None = None  # that says why ECS will refuse it


class Impact(NamedTuple):
    """How a problem reaches one service, or one other resource."""

    resource: Resource
    recurs: bool | None  # whether it changes the resource on every run. None if no preview can tell
    effect: Fate | None = None  # what it then does each time

    @property
    def strength(self) -> int:
        """Orders impacts by how much they say of later runs: nothing, then a doubt, then ever graver effects."""
        if self.effect:
            return 1 + len(FATES) - FATES.index(self.effect)
        return 1 if self.recurs is None else 0


@dataclass(frozen=True, eq=False)
class Problem:
    """One mistake, edit, warning or gap, however many resources show it."""

    kind: ProblemKind
    members: Sequence[Reason | ServiceWarning | Gap | InputError]  # the first has the root and the fix to quote
    selected_by: frozenset[str]  # the words of `--fail-on`, or of `INCOMPLETE`
    reaches: Sequence[Impact] = ()
    place: SourceLine | None = None  # the line to edit
    exemption: Exemption | None = None
    repeats: Sequence[Reason] = ()  # those that only say again what a member says

    @property
    def recurs(self) -> bool:
        """Whether it surely changes something on every run."""
        return "perpetual" in self.selected_by or any(impact.recurs for impact in self.reaches)

    @property
    def headline(self) -> Headline:
        """What the answer starts with, if this is the gravest problem."""
        if self.recurs:
            return "exempted" if self.exemption else "every run"
        return _HEADLINE_OF_KIND.get(self.kind, "quiet")

    @property
    def reasons(self) -> list[Reason]:
        return [member for member in self.members if isinstance(member, (Cause, Located))]

    def members_like(self, type_: type[MemberType]) -> list[MemberType]:
        return [member for member in self.members if isinstance(member, type_)]


@dataclass(frozen=True)
class Outcome:
    """The answer for a service, or for another resource whose change reaches none."""

    resource: Resource
    fate: Fate
    certain: bool = True
    every_run: bool | None = False  # whether later runs change it too, even for an exempt problem
    recurring: Fate | None = None  # what later runs do to it, for a problem that is not exempt
    causes: Sequence[Cause] = ()  # at its roots
    warnings: Sequence[ServiceWarning] = ()
    renamed: Resource | None = None  # the other half of a rename without an alias
    tasks: Sequence[str] = ()  # the URNs of the task definitions that it runs


@dataclass(frozen=True)
class Diagnosis:
    """The problems of one stack. Each property is a plain query on that list."""

    file: str
    kind: str | None  # of what was read. None if Pulumi gave nothing
    stack: str | None  # as `project/stack`
    problems: Sequence[Problem]
    tasks: Sequence[Change] = ()
    related: Sequence[Change] = ()  # the roots come first
    services: Sequence[Outcome] = ()
    others: Sequence[Outcome] = ()
    notes: Sequence[str] = ()  # on how the stack was observed
    previews: int = 0
    refreshed: bool = False
    asides: Sequence[InputError] = ()  # failures that did not keep the answer from being whole
    secrets: KnownSecrets = NO_SECRETS  # to hide when it is printed

    @property
    def found(self) -> frozenset[str]:
        """The words that select a problem which is not exempt, for `exit_code`."""
        return frozenset(word for each in self.problems if not each.exemption for word in each.selected_by)

    @property
    def headline(self) -> Headline:
        return min((each.headline for each in self.problems), key=_HEADLINES.index, default="quiet")

    @property
    def is_quiet(self) -> bool:
        """Whether there is nothing to say of any one resource."""
        unnamed = ("checked in part", "unlisted", "failure", "no ECS")
        return all(each.kind in unnamed for each in self.problems) and not any(task.hints for task in self.tasks)

    @property
    def errors(self) -> list[InputError]:
        return self._members_like(InputError)

    @property
    def findings(self) -> list[Located]:
        """Every finding, exempt or not, by resource and policy. `definition-known` is a gap, and is left out."""
        everything = (each for problem in self.problems for each in (*problem.members, *problem.repeats))
        findings = (each for each in everything if isinstance(each, Located) and each.is_reported)
        listed = (each for each in findings if each.result.rule is not definition_known.RULE)
        return sorted(listed, key=lambda each: (each.resource.urn, _ORDER_OF_POLICIES[each.policy]))

    @property
    def rollbacks(self) -> list[ServiceWarning]:
        """The warnings of a move to an older revision."""
        return [each for each in self._members_like(ServiceWarning) if each.moves_back]

    @property
    def gaps(self) -> list[Gap]:
        """The gaps that are not about a task definition, which has its own in `Change.not_checked`."""
        tasks = {task.resource.urn for task in self.tasks}
        return [gap for gap in self._members_like(Gap) if not (gap.resource and gap.resource.urn in tasks)]

    def problems_of_kind(self, *kinds: ProblemKind) -> list[Problem]:
        return [problem for problem in self.problems if problem.kind in kinds]

    def _members_like(self, type_: type[MemberType]) -> list[MemberType]:
        return [member for problem in self.problems for member in problem.members_like(type_)]

"""What the commands hand to the formatters. Every verdict has been reached by then."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from ..explain.explanation import Explanation
from ..explain.rollbacks import Rollback
from ..jsontext.syntax import Position
from ..model import Finding, NamedAddress, Resource, printable
from ..readers import InputError
from ..runner.baseline import Stale
from ..runner.exemptions import Exemption
from ..runner.result import Result

NAME_LIMIT = 400  # for file names and URNs


@dataclass(frozen=True)
class Gap:
    """A file that was not checked, or not in full, or one resource in it."""

    file: str
    reason: str
    failed: bool = False  # a preview that failed
    resource: str | None = None  # its URN
    next_step: str | None = None


@dataclass(frozen=True)
class FileRead:
    file: str
    kind: str
    stack: str | None


@dataclass
class Report:
    exit_code: int = 0
    errors: list[InputError] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    read: list[FileRead] = field(default_factory=list)
    other_files: int = 0  # found in a folder, with nothing in them for this command
    complaint: str | None = None  # why the exit code is 2, if no file is to blame

    @property
    def has_preview(self) -> bool:
        return any(each.kind == "preview" for each in self.read)


@dataclass(frozen=True)
class Located:
    """A finding, and where it was found."""

    result: Result
    finding: Finding
    file: str
    position: Position | None  # in a definition file
    value: str | None = None  # the JSON that it is about, with --show-values
    exemption: Exemption | None = None  # that hides it

    @property
    def level(self) -> str:
        return self.result.level_of(self.finding)


@dataclass(frozen=True)
class TaskStatus:
    task: Resource
    file: str
    not_checked: str | None  # the reason
    placeholders: Mapping[NamedAddress, str]  # the form of each, by its place
    is_replayed: bool = False


@dataclass
class CheckReport(Report):
    findings: list[Located] = field(default_factory=list)
    exempted: list[Located] = field(default_factory=list)
    stale: list[Stale] = field(default_factory=list)
    tasks: list[TaskStatus] = field(default_factory=list)
    other_resources: int = 0

    @property
    def checked_tasks(self) -> int:
        return sum(not status.not_checked for status in self.tasks)

    @property
    def not_checked(self) -> int:
        return len(self.tasks) - self.checked_tasks + len(self.gaps)


@dataclass
class ExplainReport(Report):
    explanations: list[Explanation] = field(default_factory=list)
    related: list[Explanation] = field(default_factory=list)  # the services, and the resources around them
    rollbacks: list[Rollback] = field(default_factory=list)
    files_read: int = 0
    show_values: bool = False
    full: bool = False


@dataclass
class WhyReport(ExplainReport):
    checked: CheckReport = field(default_factory=CheckReport)
    previews: int = 0
    has_ecs: bool = False
    is_unchanged: bool = False  # whether Pulumi leaves all of ECS as it is
    notes: list[str] = field(default_factory=list)  # on how the stack was observed
    next_steps: list[str] = field(default_factory=list)  # for what was not checked

    @property
    def coverage(self) -> tuple[int, int, int]:
        """How many task definitions were checked whole, in part and not at all."""
        tasks = self.checked.tasks
        unseen = sum(not status.task.decoded.sent and bool(status.not_checked) for status in tasks)
        whole = sum(not (status.not_checked or status.placeholders or status.is_replayed) for status in tasks)
        return whole, len(tasks) - whole - unseen, unseen + sum(bool(gap.resource) for gap in self.gaps)


@dataclass
class TextReport(Report):
    """Of a command that prints one document."""

    text: str | None = None


def by_result(findings: Iterable[Located]) -> Iterator[list[Located]]:
    """The findings of one policy on one resource, in turn."""
    return (list(group) for _, group in groupby(findings, key=lambda located: id(located.result)))


def error_text(error: InputError) -> str:
    return f"{printable(error.file, NAME_LIMIT)} {error.problem}.{quotation(error.quoted)}"


def quotation(lines: Iterable[str]) -> str:
    """Another program's words, to follow a sentence. Their tabs line up its tables and its frames."""
    safe = ("\t".join(printable(part, NAME_LIMIT) for part in line[: NAME_LIMIT + 1].split("\t")) for line in lines)
    return "".join(f"\n  | {line}" for line in safe)

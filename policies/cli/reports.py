"""What the commands hand to the formatters. Every verdict has been reached by then."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ..explain.explanation import Explanation
from ..explain.rollbacks import Rollback
from ..jsontext.lines import Position
from ..model import Finding, Resource, printable
from ..readers import InputError
from ..runner.result import Result

NAME_LIMIT = 400  # for file names and URNs


@dataclass
class Report:
    exit_code: int = 0
    errors: list[InputError] = field(default_factory=list)
    complaint: str | None = None  # why the exit code is 2, if no file is to blame


@dataclass(frozen=True)
class Located:
    """A finding, and where it was found."""

    result: Result
    finding: Finding
    file: str
    position: Position | None  # in a definition file
    value: str | None  # the JSON that it is about, with --show-values

    @property
    def level(self) -> str:
        return self.result.level_of(self.finding)


@dataclass(frozen=True)
class TaskStatus:
    task: Resource
    not_checked: str | None  # the reason


@dataclass
class CheckReport(Report):
    findings: list[Located] = field(default_factory=list)
    tasks: list[TaskStatus] = field(default_factory=list)
    other_resources: int = 0
    other_files: int = 0  # JSON in a folder that holds no task definition

    @property
    def checked_tasks(self) -> int:
        return sum(not status.not_checked for status in self.tasks)

    def by_result(self) -> Iterator[list[Located]]:
        """The findings of one policy on one resource, in turn."""
        return (list(group) for _, group in groupby(self.findings, key=lambda located: id(located.result)))


@dataclass
class ExplainReport(Report):
    explanations: list[Explanation] = field(default_factory=list)
    related: list[Explanation] = field(default_factory=list)  # the services, and the resources around them
    rollbacks: list[Rollback] = field(default_factory=list)
    show_values: bool = False
    full: bool = False


def error_text(error: InputError) -> str:
    return f"{printable(error.file, NAME_LIMIT)} {error.problem}."

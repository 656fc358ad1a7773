"""What the commands hand to the formatters. Every verdict has been reached by then."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..diagnosis.result import Diagnosis, Gap, Located
from ..model import NamedAddress, Resource, printable
from ..readers import InputError
from ..runner.baseline import Stale

NAME_LIMIT = 400  # for file names and URNs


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

    def error_texts(self) -> list[str]:
        return list(map(error_text, self.errors))


@dataclass(frozen=True)
class TaskStatus:
    task: Resource
    file: str
    not_checked: str | None  # the reason
    placeholders: Mapping[NamedAddress, str]  # the form of each, by its place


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


class Asked(NamedTuple):
    """One stack that `why` was asked about."""

    project: str | None
    stack: str | None
    cwd: str
    exit_code: int


@dataclass
class DiagnosisReport(Report):
    """The report of `why`, `explain` or `diff`."""

    command: str = "why"
    diagnoses: list[Diagnosis] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)  # one for each diagnosis of `why`
    show_values: bool = False
    full: bool = False
    verbose: bool = False

    @staticmethod
    def from_arguments(args: Namespace, diagnoses: list[Diagnosis]) -> "DiagnosisReport":
        options = {"show_values": args.show_values, "full": args.full, "verbose": getattr(args, "verbose", False)}
        return DiagnosisReport(command=args.command, diagnoses=diagnoses, **options)

    def error_texts(self) -> list[str]:
        if self.command != "why":
            return super().error_texts()
        return [self.stack_prefix(each) + error_text(error) for each in self.diagnoses for error in each.errors]

    def stack_prefix(self, diagnosis: Diagnosis) -> str:
        """What goes before an error to say which stack it is about, if there are several."""
        return f"{printable(diagnosis.stack or diagnosis.file)}: " if len(self.asked) > 1 else ""

    @property
    def file_gaps(self) -> list[Gap]:
        """The gaps of the files that gave no diagnosis."""
        read = {each.file for each in self.diagnoses}
        return [gap for gap in self.gaps if gap.file not in read]


@dataclass
class TextReport(Report):
    """The report of a command that prints one document."""

    text: str | None = None


def by_result(findings: Iterable[Located]) -> Iterator[list[Located]]:
    """Splits findings into runs that come from one policy on one resource."""
    return (list(group) for _, group in groupby(findings, key=lambda located: id(located.result)))


def error_text(error: InputError) -> str:
    return f"{printable(error.file, NAME_LIMIT)} {error.problem}."

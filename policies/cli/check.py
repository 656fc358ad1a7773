"""`check`: runs the pack's rules on files."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from ..model import TASK_DEFINITION, Finding, Opaque, Resource
from ..provider.spans import Spans
from ..provider.versions import NEWEST
from ..runner.config import Setting
from ..runner.evaluate import Warn, once
from ..runner.run import Result, validate
from .definition_file import DefinitionFile, holds_containers
from .files import InputError, JsonFile, json_files_in, read_json
from .state import is_export, is_preview, read_export, read_preview
from .terminal import warn, why_not_checked


@dataclass(frozen=True)
class Located:
    result: Result
    finding: Finding
    file: str
    position: tuple[int, int] | None  # line and column, in a plain file
    value: str | None  # the JSON that it is about, with --show-values

    @property
    def level(self) -> str:
        return self.result.level_of(self.finding)


@dataclass
class Audit:
    findings: list[Located] = field(default_factory=list)
    tasks: list[tuple[Resource, str | None]] = field(default_factory=list)  # with the reason if not checked
    other_resources: int = 0
    other_files: int = 0  # JSON in a folder that holds no task definition
    errors: list[InputError] = field(default_factory=list)

    @property
    def checked_tasks(self) -> int:
        return sum(reason is None for _, reason in self.tasks)

    def by_result(self) -> Iterator[list[Located]]:
        """The findings of one policy on one resource, in turn."""
        return (list(group) for _, group in groupby(self.findings, key=lambda located: id(located.result)))

    @property
    def exit_code(self) -> int:
        if self.errors:
            return 2
        if any(located.level == "mandatory" for located in self.findings):
            return 1
        return 0 if (self.checked_tasks if self.tasks else self.other_resources) else 2


def audit(args: Namespace, settings: Sequence[Setting]) -> Audit:
    found, warn_once = Audit(), once(warn)
    for argument, named_by_user in _files(args.files):
        try:
            _audit_file(found, read_json(argument), args, settings, warn_once, named_by_user=named_by_user)
        except InputError as error:
            found.errors.append(error)
        except RecursionError:
            found.errors.append(InputError(argument, "is nested too deeply"))
    return found


def _files(arguments: list[str]) -> Iterator[tuple[str, bool]]:
    files: dict[str, bool] = {}
    for argument in arguments:
        if argument != "-" and Path(argument).is_dir():
            files |= {name: False for name in json_files_in(argument) if name not in files}
        else:
            files[argument] = True
    return iter(files.items())


def _audit_file(
    found: Audit, file: JsonFile, args: Namespace, settings: Sequence[Setting], warn: Warn, *, named_by_user: bool
) -> None:
    plain = None
    if is_export(file.value):
        stack = read_export(file, args.provider_version)
    elif is_preview(file.value):
        steps = read_preview(file, args.provider_version).steps
        stack = [replace(step.new, outputs=None) for step in steps if step.operation != "delete"]
    elif holds_containers(file.value, named_by_user=named_by_user):
        plain = DefinitionFile(file, args.provider_version or NEWEST, args.network_mode)
        stack = [plain.resource]
    elif named_by_user:
        raise InputError(file.name, "holds no task definition, list of containers or `pulumi stack export`")
    else:
        found.other_files += 1
        return
    for resource in stack:
        if resource.type != TASK_DEFINITION:
            found.other_resources += 1
        elif isinstance(resource["containerDefinitions"].value, Opaque):
            found.tasks.append((resource, why_not_checked(resource, "check")))
        else:
            found.tasks.append((resource, None))
    for result in validate(stack, settings, warn):
        values = _values(result) if args.show_values else [None] * len(result.findings)
        for finding, value in zip(result.findings, values, strict=True):
            found.findings.append(
                Located(result, finding, file.name, plain.position(finding) if plain else None, value)
            )


def _values(result: Result) -> Iterator[str | None]:
    text = result.resource["containerDefinitions"].text
    spans = Spans(text) if text and not result.resource.definition.unreadable else None
    for finding in result.findings:
        if finding.input != "containerDefinitions":
            value = result.resource[finding.input].text
            yield value and f'"{value}"'
        elif spans and finding.pointer:
            member, exact = spans.find(finding.pointer)
            yield spans.text[member.value_start : member.end] if exact else None
        else:
            yield None

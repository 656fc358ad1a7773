"""`check`: runs the pack's rules on files."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...explain.coverage import why_not_checked
from ...jsontext.spans import Spans
from ...model import TASK_DEFINITION, Opaque
from ...model.resource_types import GENERAL_PURPOSE
from ...readers import Document, InputError, NoEcsError, read
from ...readers.files import json_files_in
from ...runner.config import Setting
from ...runner.isolation import Warn
from ...runner.result import Result
from ...runner.run import run_rules
from ..reports import CheckReport, Located, TaskStatus
from .options import assumptions_of, settings_of


def run(args: Namespace, warn: Warn) -> CheckReport:
    report, settings = CheckReport(), settings_of(args)
    for file, named_by_user in _files(args.files):
        try:
            document = read(file, assumptions_of(args), named_by_user=named_by_user)
            _add_document(report, document, settings, warn, show_values=args.show_values)
        except InputError as error:
            if isinstance(error, NoEcsError) and not named_by_user:
                report.other_files += 1
            else:
                report.errors.append(error)
        except RecursionError:
            report.errors.append(InputError(file, "is nested too deeply"))
    _decide(report)
    return report


def _decide(report: CheckReport) -> None:
    if report.errors:
        report.exit_code = 2
    elif any(located.level == "mandatory" for located in report.findings):
        report.exit_code = 1
    elif report.tasks and not report.checked_tasks:
        report.exit_code, report.complaint = 2, "nothing could be checked."
    elif not (report.tasks or report.other_resources):
        report.exit_code, report.complaint = 2, "found no ECS task definition or service to check."


def _files(arguments: list[str]) -> Iterator[tuple[str, bool]]:
    files: dict[str, bool] = {}
    for argument in arguments:
        if argument != "-" and Path(argument).is_dir():
            files |= {name: False for name in json_files_in(argument) if name not in files}
        else:
            files[argument] = True
    return iter(files.items())


def _add_document(
    report: CheckReport, document: Document, settings: Sequence[Setting], warn: Warn, *, show_values: bool
) -> None:
    has_ecs = any(resource.type not in GENERAL_PURPOSE for resource in document.resources)
    for resource in document.resources:
        if resource.type != TASK_DEFINITION:
            report.other_resources += int(has_ecs)
        elif isinstance(resource["containerDefinitions"].value, Opaque):
            report.tasks.append(TaskStatus(resource, why_not_checked(resource, "check")))
        else:
            report.tasks.append(TaskStatus(resource, None))
    for result in run_rules(document.resources, settings, warn):
        values = _values(result) if show_values else [None] * len(result.findings)
        for finding, value in zip(result.findings, values, strict=True):
            position = document.position_of(result.resource, finding) if document.position_of else None
            report.findings.append(Located(result, finding, document.name, position, value))


def _values(result: Result) -> Iterator[str | None]:
    text = result.resource["containerDefinitions"].text
    spans = Spans(text) if text and not result.resource.decoded.unreadable else None
    for finding in result.findings:
        if finding.input != "containerDefinitions":
            value = result.resource[finding.input].text
            yield value and f'"{value}"'
        elif spans and finding.pointer:
            member, exact = spans.find(finding.pointer)
            yield spans.text[member.value_start : member.end] if exact else None
        else:
            yield None

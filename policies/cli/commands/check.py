"""`check`: runs the pack's rules on files."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from ...explain.coverage import why_policies_cannot_tell
from ...jsontext.spans import Spans
from ...jsontext.templates import STAND_IN
from ...model import TASK_DEFINITION
from ...model.resource_types import GENERAL_PURPOSE
from ...readers import Document
from ...runner.config import Setting
from ...runner.isolation import Warn
from ...runner.result import Result
from ...runner.run import run_rules
from ..reports import CheckReport, Located, TaskStatus
from .inputs import documents, read_config
from .verdict import decide


def run(args: Namespace, warn: Warn) -> CheckReport:
    _, settings = read_config(args.config, warn)
    return run_with(settings, args, warn)


def run_with(settings: Sequence[Setting], args: Namespace, warn: Warn) -> CheckReport:
    report = CheckReport()
    for document in documents(args, report):
        _add_resources(report, document)
        for result in run_rules(document.resources, settings, warn):
            report.findings += _located(result, document, show_values=args.show_values)
    found = {located.level for located in report.findings}
    if any(status.not_checked for status in report.tasks):
        found.add("unchecked")
    # Under --fail-on, it is enough that the containers could be read.
    examined = [
        not status.not_checked or (args.fail_on is not None and status.task["containerDefinitions"].known)
        for status in report.tasks
    ]
    has_ecs = bool(report.tasks or report.other_resources)
    verdict = (any(examined) or not examined) if has_ecs else None
    decide(report, args, found=found, fails_by_default="mandatory" in found, examined=verdict)
    return report


def _add_resources(report: CheckReport, document: Document) -> None:
    tasks = [resource for resource in document.resources if resource.type == TASK_DEFINITION]
    report.tasks += [TaskStatus(task, document.name, why_policies_cannot_tell(task)) for task in tasks]
    if any(resource.type not in GENERAL_PURPOSE for resource in document.resources):
        report.other_resources += len(document.resources) - len(tasks)


def _located(result: Result, document: Document, *, show_values: bool) -> Iterator[Located]:
    values = _values(result) if show_values else [None] * len(result.findings)
    for finding, value in zip(result.findings, values, strict=True):
        position = document.position_of(result.resource, finding) if document.position_of else None
        yield Located(result, finding, document.name, position, value)


def _values(result: Result) -> Iterator[str | None]:
    text = result.resource["containerDefinitions"].text
    spans = Spans(text) if text and not result.resource.decoded.unreadable else None
    for finding in result.findings:
        if finding.input != "containerDefinitions":
            value = result.resource[finding.input].text
            yield value and f'"{value}"'
        elif spans and finding.pointer:
            member, exact = spans.find(finding.pointer)
            yield spans.text[member.value_start : member.end].replace(f'"{STAND_IN}"', "${...}") if exact else None
        else:
            yield None

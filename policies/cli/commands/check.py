"""`check`: runs the pack's rules on files."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

from ...explain.coverage import placeholders_in, why_policies_cannot_tell
from ...jsontext.placeholders import STAND_IN
from ...jsontext.spans import Spans
from ...jsontext.syntax import Position
from ...model import TASK_DEFINITION, Finding
from ...readers import Document
from ...rules import definition_known
from ...runner.baseline import ExemptionUse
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
    report, use = CheckReport(), ExemptionUse(settings)
    found: set[str] = set()
    for document in documents(args, report):
        results = run_rules(document.resources, settings, warn)
        found |= add_document(report, document, results, use, show_values=args.show_values)
    report.stale = list(use.stale())
    # Under --fail-on, it is enough that the containers could be read.
    examined = [
        not status.not_checked or (args.fail_on is not None and status.task["containerDefinitions"].known)
        for status in report.tasks
    ]
    has_ecs = bool(report.tasks or report.other_resources)
    verdict = (any(examined) or not examined) if has_ecs else None
    decide(report, args, found=found, fails_by_default="mandatory" in found, examined=verdict)
    return report


def add_document(
    report: CheckReport, document: Document, results: Iterable[Result], use: ExemptionUse, *, show_values: bool
) -> set[str]:
    """Returns the words of `--fail-on` that apply."""
    found = {"unchecked"} if _add_resources(report, document, use) else set()
    for result in results:
        use.note_result(result)
        found.update(map(result.level_of, result.findings))
        if result.rule is definition_known.RULE:  # the definition is listed as not checked, with the same advice
            continue
        values = _values(result) if show_values else [None] * len(result.findings)
        for finding, value in zip(result.findings, values, strict=True):
            shown = None if result.resource.holds_secret(finding.input) else value
            report.findings.append(Located(result, finding, *_place(document, result, finding), shown))
        for finding, exemption in result.exempted:
            report.exempted.append(Located(result, finding, *_place(document, result, finding), None, exemption))
    return found


def _add_resources(report: CheckReport, document: Document, use: ExemptionUse) -> bool:
    """Returns whether one of them cannot be checked."""
    has_ecs, has_gap = any(resource.is_ecs for resource in document.resources), False
    for resource in document.resources:
        reason = None
        if resource.type == TASK_DEFINITION:
            reason = why_policies_cannot_tell(resource)
            placeholders, has_gap = {} if reason else placeholders_in(resource), has_gap or bool(reason)
            report.tasks.append(
                TaskStatus(resource, document.name, reason, placeholders, resource.urn in document.replayed)
            )
        elif has_ecs:
            report.other_resources += 1
        use.note_resource(resource, checked=not reason, in_whole_stack=document.kind == "export")
    return has_gap


def _place(document: Document, result: Result, finding: Finding) -> tuple[str, Position | None]:
    return document.name, document.position_of(result.resource, finding) if document.position_of else None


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

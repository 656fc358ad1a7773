"""`check`: runs the pack's rules on files."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from ...diagnosis.coverage import placeholders_in, why_policies_cannot_tell
from ...diagnosis.locating import locate
from ...model import TASK_DEFINITION
from ...readers import Document
from ...rules import definition_known
from ...runner.baseline import ExemptionUse
from ...runner.config import Setting
from ...runner.isolation import Warn
from ...runner.result import Result
from ...runner.run import run_rules
from ..reports import CheckReport, TaskStatus
from .inputs import documents, read_config
from .verdict import decide, found_in_files


def run(args: Namespace, warn: Warn) -> CheckReport:
    _, settings = read_config(args.config, warn)
    return run_with(settings, args, warn)


def run_with(settings: Sequence[Setting], args: Namespace, warn: Warn) -> CheckReport:
    """Checks every file under these settings, and decides the exit code."""
    report, use = CheckReport(), ExemptionUse(settings)
    found: set[str] = set()
    for document in documents(args, report):
        results = run_rules(document.resources, settings, warn)
        found |= _add_document(report, document, results, use, show_values=args.show_values)
    report.stale = list(use.stale())
    # Under --fail-on, it is enough that the containers could be read.
    examined = [
        not status.not_checked or (args.fail_on is not None and status.task["containerDefinitions"].known)
        for status in report.tasks
    ]
    has_ecs = bool(report.tasks or report.other_resources)
    verdict = (any(examined) or not examined) if has_ecs else None
    decide(report, args, found | found_in_files(report, args, examined=verdict))
    return report


def _add_document(
    report: CheckReport, document: Document, results: Iterable[Result], use: ExemptionUse, *, show_values: bool
) -> set[str]:
    """Adds one file's resources and findings to the report. Returns the words of `--fail-on` that apply."""
    found = {"unchecked"} if _add_resources(report, document, use) else set()
    for result in results:
        use.note_result(result)
        found.update(map(result.level_of, result.findings))
        if result.rule is definition_known.RULE:  # the definition is listed as not checked, with the same advice
            continue
        for each in locate(result, document, show_values=show_values):
            (report.exempted if each.exemption else report.findings).append(each)
    return found


def _add_resources(report: CheckReport, document: Document, use: ExemptionUse) -> bool:
    """Lists a file's resources in the report. Returns whether a task definition cannot be checked."""
    has_ecs = any(resource.is_ecs for resource in document.resources)
    has_gap = False
    for resource in document.resources:
        reason = None
        if resource.type == TASK_DEFINITION:
            reason = why_policies_cannot_tell(resource)
            placeholders = {} if reason else placeholders_in(resource)
            has_gap = has_gap or bool(reason)
            report.tasks.append(TaskStatus(resource, document.name, reason, placeholders))
        elif has_ecs:
            report.other_resources += 1
        use.note_resource(resource, checked=not reason, in_whole_stack=document.kind == "export")
    return has_gap

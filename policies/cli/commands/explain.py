"""`explain` and `diff`: why each task definition is replaced."""

from argparse import Namespace

from ...explain.stacks import explain_stack
from ...explain.tasks import explain_files
from ...model import Resource
from ...readers import InputError, read
from ...runner.isolation import Warn
from ..reports import ExplainReport
from .options import assumptions_of, settings_of


def run(args: Namespace, warn: Warn) -> ExplainReport:
    report, settings = ExplainReport(show_values=args.show_values, full=args.full), settings_of(args)
    document = read(args.file, assumptions_of(args))
    if document.kind == "definitions":
        raise InputError(
            document.name,
            "is not the output of `pulumi stack export` or `pulumi preview --json`. "
            "For a task definition file, use `check` or `diff`",
        )
    explained = explain_stack(document, settings, warn)
    report.explanations, report.related, report.rollbacks = explained.tasks, explained.related, explained.rollbacks
    if document.kind == "export" and not explained.tasks:
        raise InputError(document.name, "holds no task definition, so nothing could be checked")
    if document.failed:
        if not (report.explanations or report.rollbacks):
            raise InputError(document.name, "is a preview that failed before it reached a task definition")
        warn("the preview failed, so it may not have reached every task definition.")
    _decide(report, args.fail_on)
    return report


def run_diff(args: Namespace, warn: Warn) -> ExplainReport:
    settings_of(args)  # no level changes a difference, but a bad config is still refused
    old, new = (_read_task(file, args) for file in (args.old, args.new))
    report = ExplainReport(explanations=[explain_files(old, new, warn)], show_values=args.show_values, full=args.full)
    _decide(report, None)
    return report


def _read_task(file: str, args: Namespace) -> Resource:
    document = read(file, assumptions_of(args))
    if document.kind != "definitions":
        raise InputError(document.name, "is not a task definition or a list of containers. Use `explain` for that")
    return document.resources[0]


def _decide(report: ExplainReport, fail_on: frozenset[str] | None) -> None:
    tasks = report.explanations
    if fail_on is None:
        fails = bool(report.rollbacks) or any(task.causes for task in tasks)
    else:
        found = {str(cause.origin) for each in (*tasks, *report.related) for cause in each.causes}
        found |= {"rollback" for _ in report.rollbacks} | {"unchecked" for task in tasks if task.not_checked}
        fails = not fail_on.isdisjoint(found)
    # Under --fail-on, it is enough that what is deployed could be compared.
    examined = [not task.not_checked or task.causes or (fail_on and task.of_deployed) for task in tasks]
    if fails:
        report.exit_code = 1
    elif tasks and not any(examined):
        report.exit_code, report.complaint = 2, "nothing could be checked."

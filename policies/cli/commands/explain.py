"""`explain` and `diff`: why each task definition is replaced."""

from argparse import Namespace

from ...explain.rollbacks import find_rollbacks
from ...explain.tasks import explain_deployed, explain_files, explain_step
from ...model import TASK_DEFINITION, Resource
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
    if document.kind == "export":
        tasks = [task for task in document.resources if task.type == TASK_DEFINITION]
        if not tasks:
            raise InputError(document.name, "holds no task definition, so nothing could be checked")
        report.explanations = [explain_deployed(task, settings, warn) for task in tasks]
    else:
        report.explanations = [explain_step(step, warn) for step in document.steps if step.new.type == TASK_DEFINITION]
        report.rollbacks = list(find_rollbacks(document.steps))
    if document.failed:
        if not (report.explanations or report.rollbacks):
            raise InputError(document.name, "is a preview that failed before it reached a task definition")
        warn("the preview failed, so it may not have reached every task definition.")
    _decide(report)
    return report


def run_diff(args: Namespace, warn: Warn) -> ExplainReport:
    settings_of(args)  # no level changes a difference, but a bad config is still refused
    old, new = (_read_task(file, args) for file in (args.old, args.new))
    report = ExplainReport(explanations=[explain_files(old, new, warn)], show_values=args.show_values, full=args.full)
    _decide(report)
    return report


def _read_task(file: str, args: Namespace) -> Resource:
    document = read(file, assumptions_of(args))
    if document.kind != "definitions":
        raise InputError(document.name, "is not a task definition or a list of containers. Use `explain` for that")
    return document.resources[0]


def _decide(report: ExplainReport) -> None:
    if report.rollbacks or any(explanation.causes for explanation in report.explanations):
        report.exit_code = 1
    elif report.explanations and all(explanation.not_checked for explanation in report.explanations):
        report.exit_code, report.complaint = 2, "nothing could be checked."

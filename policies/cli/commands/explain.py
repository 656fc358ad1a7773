"""`explain` and `diff`: why a task definition, a service or a resource around it changes."""

from argparse import Namespace

from ...explain.stacks import explain_stack
from ...explain.tasks import explain_files
from ...model import Resource
from ...readers import InputError, read
from ...readers.files import STDIN
from ...runner.isolation import Warn
from ..reports import ExplainReport
from .inputs import assumptions_of, documents, read_config
from .verdict import decide

_NO_HISTORY = (
    "is not the output of `pulumi stack export` or `pulumi preview --json`. "
    "For a task definition file, use `check` or `diff`"
)


def run(args: Namespace, warn: Warn) -> ExplainReport:
    report, (_, settings) = ExplainReport(show_values=args.show_values, full=args.full), read_config(args.config, warn)
    for document in documents(args, report):
        if document.kind != "definitions":
            explained = explain_stack(document, settings, warn)
            report.explanations += explained.tasks
            report.related += explained.related
            report.rollbacks += explained.rollbacks
            report.files_read += 1
        elif document.name in args.files or document.name == STDIN:
            report.errors.append(InputError(document.name, _NO_HISTORY))
        else:
            report.other_files += 1
    tasks = report.explanations
    found = {str(cause.origin) for each in (*tasks, *report.related) for cause in each.counted_causes}
    found |= {"rollback" for _ in report.rollbacks} | {"unchecked" for task in tasks if task.not_checked}
    # Under --fail-on, it is enough that some text could be compared, or that there is nothing to compare it with.
    is_gate = args.fail_on is not None
    examined = any(
        not task.not_checked or (is_gate and (task.text_compared or task.operation == "create")) for task in tasks
    )
    differs = bool(report.rollbacks) or any(task.counted_causes for task in tasks)
    decide(report, args, found=found, fails_by_default=differs, examined=examined if tasks else None)
    return report


def run_diff(args: Namespace, warn: Warn) -> ExplainReport:
    read_config(args.config, warn)  # no level changes a difference, but a bad config is still refused
    explanation = explain_files(_read_task(args.old, args), _read_task(args.new, args), warn)
    report = ExplainReport(explanations=[explanation], show_values=args.show_values, full=args.full)
    if explanation.causes:
        report.exit_code = 1
    elif explanation.not_checked:
        report.exit_code, report.complaint = 2, "nothing could be checked."
    return report


def _read_task(file: str, args: Namespace) -> Resource:
    document = read(file, assumptions_of(args))
    if document.kind != "definitions":
        raise InputError(document.name, "is not a task definition or a list of containers. Use `explain` for that")
    if len(document.resources) > 1:
        raise InputError(document.name, f"holds {len(document.resources)} task definitions, and `diff` takes one")
    return document.resources[0]

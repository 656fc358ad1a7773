"""`why`: runs Pulumi, and names the root of each change to ECS."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...explain.stacks import explain_stack
from ...live.config_secrets import ConfigSecrets, as_parsed
from ...live.stack import LiveStack
from ...model import TASK_DEFINITION
from ...model.secrecy import veiled
from ...readers import Assumptions, Document, InputError
from ...rules import changing_values, read_back, service_errors
from ...runner.baseline import ExemptionUse
from ...runner.config import Setting
from ...runner.isolation import Warn
from ...runner.result import Result
from ...runner.run import run_rules
from ..reports import WhyReport
from .check import add_document
from .inputs import note_read, read_config
from .why_gaps import word_the_gaps

_REPLAYED = ". This was seen in a replay, where a placeholder can look like a fault, so it is only advisory"


def run(args: Namespace, warn: Warn) -> WhyReport:
    report, (_, settings) = WhyReport(show_values=args.show_values, full=args.full), read_config(args.config, warn)
    arguments = [*(["--refresh"] if args.refresh else []), *args.pulumi_arguments]
    try:
        stack = LiveStack(
            Path(args.cwd), args.stack, arguments, Assumptions(args.provider_version), _progress, replay=args.replay
        )
        found = _diagnose(stack, settings, report, warn)
    except InputError as error:
        report.errors.append(error)
        found = set()
    if not found.isdisjoint(args.fail_on or ("perpetual", "mandatory")):
        report.exit_code = 1
    elif report.errors:
        report.exit_code = 2
    elif not (report.has_ecs or args.allow_empty):
        report.exit_code, report.complaint = 2, "the stack has no ECS in it. If that is fine, pass --allow-empty."
    return report


def _progress(doing: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"{doing} ...", file=sys.stderr, flush=True)


def _diagnose(stack: LiveStack, settings: Sequence[Setting], report: WhyReport, warn: Warn) -> set[str]:
    """Fills the report in, and returns the words of `--fail-on` that apply."""
    _progress("Previewing")
    first = stack.observe()
    report.errors += filter(None, [first.failure])
    if not (document := first.document):
        return set()
    report.previews = int(document.kind == "preview")
    explained = explain_stack(document, settings, warn, only_ecs=True)
    creates_ecs = any(step.operation == "create" and step.new.is_ecs for step in document.steps)
    if not first.failure and (creates_ecs or explained.sends_something_new):
        _progress(
            "The program sends something new. Previewing once more, to tell an edit from a value that keeps changing"
        )
        second = stack.observe()
        report.errors += filter(None, [second.failure])
        if second.document:
            report.previews = 2
            explained = explain_stack(document, settings, warn, again=second.document, only_ecs=True)
    report.explanations, report.related, report.rollbacks = explained.tasks, explained.related, explained.rollbacks

    note_read(replace(document, failed=False), report)  # a failure is among the errors
    results = _results(document, settings, warn)
    found = add_document(report.checked, document, results, ExemptionUse(()), show_values=report.show_values)
    word_the_gaps(report, first)
    _keep_secrets(report, stack.config_secrets(first))
    ecs_steps = [step for step in document.steps if step.new.is_ecs]
    report.has_ecs = bool(ecs_steps or document.unread or any(resource.is_ecs for resource in document.resources))
    report.is_unchanged = all(step.operation == "same" for step in ecs_steps) and not (
        document.unread or report.related
    )
    found |= {str(cause.origin) for each in (*explained.tasks, *explained.related) for cause in each.counted_causes}
    return found | {"rollback" for _ in report.rollbacks} | {"unchecked" for _ in report.gaps}


def _keep_secrets(report: WhyReport, secrets: ConfigSecrets) -> None:
    for each in (*report.explanations, *report.related):
        each.is_secret = secrets.within
        each.causes = [
            replace(cause, veiled=replace(cause.difference, address=veiled(cause.difference.address, each.new.secrets)))
            for cause in each.causes
        ]
        for cause in each.causes if report.show_values or report.full else ():
            secrets.within([cause.difference.old, cause.difference.new])
    report.checked.findings = [
        replace(each, value=None) if secrets.within(each.value and [each.value, as_parsed(each.value)]) else each
        for each in report.checked.findings
    ]
    if secrets.failed:
        report.notes.append("No value is shown, because `pulumi config --show-secrets` failed, so any may be a secret.")


def _results(document: Document, settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """Where Pulumi leaves a resource as it is, no observation of ours says otherwise."""
    unchanged = {step.new.urn for step in document.steps if step.operation == "same"}
    for result in run_rules(document.resources, settings, warn):
        if not (result.rule in (read_back.RULE, changing_values.RULE) and result.resource.urn in unchanged):
            yield _as_advisory(result) if _rests_on_a_replay(result, document) else result


def _rests_on_a_replay(result: Result, document: Document) -> bool:
    if result.rule is service_errors.RULE:
        return not document.replayed.isdisjoint(result.resource.sources("taskDefinition", TASK_DEFINITION))
    return result.resource.urn in document.replayed


def _as_advisory(result: Result) -> Result:
    findings = [replace(each, inferred=True, consequence=each.consequence + _REPLAYED) for each in result.findings]
    return replace(result, findings=findings)

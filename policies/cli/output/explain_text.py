"""`explain` and `diff` as text."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ...explain.explanation import Basis, Cause, Explanation
from ...explain.rollbacks import Rollback
from ...jsontext.placeholders import PLACEHOLDER
from ...model import TASK_DEFINITION, Resource, printable
from ...model.addresses import container_and_path
from ...model.text import counted
from ...runner.result import in_container, sentence
from ..reports import ExplainReport
from .causes import evidence_of, fix_of, is_masked, old_and_new, what_differs
from .full_view import full_view
from .terminal import (
    at_source,
    not_checked_line,
    paint,
    taken_for_placeholder,
    title,
    title_of,
    where,
    where_is,
    wrapped,
)

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}
_DEPLOYED_DIFFERS = "but what is deployed already differs from what ECS stored, for these causes:"
_DEPLOYED_AGREES = "and the containers that are deployed match what ECS stored."
_MAX_CAUSES = 100


class Block(NamedTuple):
    """What is said of one resource or file. The other formats wrap these."""

    lines: Iterable[str]
    resource: Resource | None = None
    level: Literal["error", "warning", "notice"] | None = None  # None where there is nothing to act on


def lines(report: ExplainReport) -> Iterator[str]:
    for index, block in enumerate(blocks(report)):
        if index:
            yield ""
        yield from block.lines


def blocks(report: ExplainReport) -> Iterator[Block]:
    """The root causes come first."""
    roots = {urn for each in report.explanations for urn in each.roots}
    for explanation in (each for each in report.related if each.new.urn in roots):
        yield Block(_related_lines(explanation, report), explanation.new, _level(explanation))
    for explanation in report.explanations:
        yield Block(_explanation_lines(explanation, report), explanation.new, _level(explanation))
    if report.has_preview and not report.explanations and not any(gap.failed or gap.resource for gap in report.gaps):
        yield Block(["This preview changes no task definition."])
    for explanation in (each for each in report.related if each.new.urn not in roots):
        yield Block(_related_lines(explanation, report), explanation.new, _level(explanation))
    for rollback in report.rollbacks:
        yield Block([rollback_text(rollback)], rollback.service, "error")
    for gap in report.gaps:
        yield Block([not_checked_line(where_is(gap), gap.reason)], level="warning")
    if closing := _closing_line(report):
        yield Block([closing])


def _level(explanation: Explanation) -> Literal["error", "warning", "notice"] | None:
    origins = {cause.origin for cause in explanation.counted_causes}
    if "perpetual" in origins:
        return "error"
    if explanation.not_checked or origins & {"drift", None}:
        return "warning"
    return "notice" if "edit" in origins or explanation.forced else None


def _closing_line(report: ExplainReport) -> str | None:
    """Only where the lines above do not say it all at a glance."""
    tasks = report.explanations
    if not (tasks or report.has_preview or report.gaps):
        return "Found no ECS task definition." if report.exit_code == 0 else None
    not_checked = sum(bool(task.not_checked) for task in tasks) + len(report.gaps)
    if not not_checked and report.files_read < 2:
        return None
    differing = sum(bool(task.causes) for task in tasks)
    read = f"{counted(len(tasks), 'task definition')} in {counted(report.files_read, 'file')}"
    return f"Read {read}: {differing} with differences, {not_checked} not checked."


def _heading(explanation: Explanation, report: ExplainReport) -> str:
    says_where = explanation.file and (explanation.not_checked or report.files_read > 1)
    name = where(explanation.file, explanation.new) if says_where else title(explanation.new)
    return paint(name, "bold") + at_source(explanation.new)


def _verdict(explanation: Explanation) -> str:
    count = len(explanation.causes)
    if count:
        forces = f"{counted(count, 'difference')} {'forces' if count == 1 else 'force'} replacement"
        exempted = count - len(explanation.counted_causes)
        return paint(forces, "red" if exempted < count else "yellow") + (f" ({exempted} exempted)" if exempted else "")
    if explanation.not_checked:
        return paint("not checked", "yellow")
    if explanation.forced:
        return paint("replaced, although nothing differs", "yellow")
    if explanation.pending:
        return paint("replaced only if a pending value changes", "yellow")
    return paint("no difference forces replacement", "green")


def _explanation_lines(explanation: Explanation, report: ExplainReport) -> Iterator[str]:
    causes = explanation.causes
    yield f"{_heading(explanation, report)}: {_verdict(explanation)}"
    if explanation.not_checked:
        lead = "Otherwise not checked: " if causes and not explanation.of_deployed else ""
        yield f"  {lead}{sentence(explanation.not_checked)}"
    if explanation.of_deployed:
        differs = any(cause.difference.input == "containerDefinitions" for cause in causes)
        yield f"  The new text is unknown, {_DEPLOYED_DIFFERS if differs else _DEPLOYED_AGREES}"
    for cause in causes[:_MAX_CAUSES]:
        yield from _cause_lines(cause, explanation, report.show_values)
    if len(causes) > _MAX_CAUSES:
        yield f"  ... and {len(causes) - _MAX_CAUSES} more; --format json lists them all."
    for address, form in islice(explanation.pending.items(), _MAX_CAUSES):
        container, path = container_and_path(address)
        what = in_container(container, f"`{path}`" if path else "all of it")
        yield f"  {paint('?', 'yellow')} {what} is pending: {taken_for_placeholder(form)}."
    if set(explanation.pending.values()) - {PLACEHOLDER}:
        yield "  If that is ordinary text, pass --no-placeholders."
    yield from _roots_line(explanation)
    if explanation.forgiven:
        yield paint(f"  {_noise(explanation)}", "dim")
    yield from (f"  {sentence(note)}" for note in explanation.notes)
    if report.full and not explanation.not_checked:
        yield ""
        yield from full_view(explanation, show_values=report.show_values)


def _related_lines(explanation: Explanation, report: ExplainReport) -> Iterator[str]:
    heading, done = _heading(explanation, report), f"{explanation.operation}d"
    if explanation.only_follows:
        reasons = dict.fromkeys(
            f"`{printable(cause.difference.input)}` {evidence_of(cause)}" for cause in explanation.causes
        )
        yield f"{heading}: {done} only because {', and '.join(reasons)}."
        return
    yield f"{heading}: {paint(done, 'red' if explanation.operation == 'replace' else 'yellow')}"
    for cause in explanation.causes[:_MAX_CAUSES]:
        yield from _cause_lines(cause, explanation, report.show_values)
    yield from (f"  {sentence(note)}" for note in explanation.notes)


def _cause_lines(cause: Cause, explanation: Explanation, show_values: bool) -> Iterator[str]:
    difference, store = cause.difference, store_of(explanation)
    origin = f" ({evidence})" if (evidence := evidence_of(cause)) else ""
    container, _ = container_and_path(difference.address)
    yield f"  {paint(*_MARKS[difference.change])} {in_container(container, what_differs(cause, store))}{origin}."
    yield from (f"      {line}" for line in cause_details(cause, explanation, show_values))


def store_of(explanation: Explanation) -> str:
    return "ECS" if explanation.new.type == TASK_DEFINITION else "AWS"


def cause_details(cause: Cause, explanation: Explanation, show_values: bool) -> Iterator[str]:
    show_values = show_values and cause.basis is not Basis.NEW  # which has none but its name
    is_secret = is_masked(cause, explanation) if show_values else explanation.new.holds_secret(cause.difference.input)
    if show_values and is_secret:
        yield "Its values are not shown, because they may hold a secret."
    for label, value in old_and_new(cause.difference, False).items() if show_values and not is_secret else ():
        if value is not None:
            yield f"{label}: {printable(json.dumps(value, ensure_ascii=False), 2000)}"
    if cause.policy:
        yield f"Policy: {cause.policy}"
    if cause.exemption:
        yield f"Exempted: {printable(cause.exemption.reason, 200)}"
    if fix := fix_of(cause):
        yield f"Fix: {sentence(fix)}"
    elif cause.origin == "perpetual":
        hint = "" if show_values else "; --show-values prints it"
        if is_secret:
            hint = "; it is secret, and `pulumi stack export --show-secrets` prints it"
        yield f"No policy knows this cause. Fix: send what {store_of(explanation)} stored{hint}."


def _roots_line(explanation: Explanation) -> Iterator[str]:
    if explanation.roots:
        yield from (f"  {line}" for line in wrapped("It follows:", map(title_of, explanation.roots)))


def _noise(explanation: Explanation) -> str:
    kinds = dict.fromkeys(
        "order" if noise.reordered else printable(str(noise.address[-1])) for noise in explanation.forgiven
    )
    examples = ", ".join(list(kinds)[:4]) + (", ..." if len(kinds) > 4 else "")
    harmless = counted(len(explanation.forgiven), "harmless difference")
    return f"{harmless} forgiven by {explanation.new.provider_version}: {examples}"


def rollback_text(rollback: Rollback) -> str:
    verdict = paint(f"moves back to an older revision, from {rollback.running} to {rollback.planned}", "red")
    return (
        f"{paint(title(rollback.service), 'bold')}{at_source(rollback.service)}: {verdict}\n"
        "  If that is not your intent, `pulumi up` undoes a deployment that was made outside Pulumi.\n"
        f"  Fix: {sentence(rollback.fix)}"
    )

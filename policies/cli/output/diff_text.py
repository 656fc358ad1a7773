"""Two texts of one task definition, compared: from two files, or pasted from a preview."""

from collections.abc import Iterator
from itertools import islice

from ...diagnosis.result import Change, Diagnosis
from ...jsontext.placeholders import PLACEHOLDER
from ...model import printable
from ...model.addresses import container_and_path
from ...model.text import counted
from ...runner.result import in_container, sentence
from ..reports import DiagnosisReport
from .causes import place_of, value_lines, what_differs
from .full_view import full_view
from .terminal import paint, taken_for_placeholder, title

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}
_MAX_CAUSES = 100


def lines(report: DiagnosisReport) -> Iterator[str]:
    return lines_of(report.diagnoses[0], report)


def lines_of(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    [change] = diagnosis.tasks
    causes = change.causes
    yield f"{paint(title(change.resource), 'bold')}: {_verdict(change)}"
    if change.not_checked:
        yield f"  {'Otherwise not checked: ' if causes else ''}{sentence(change.not_checked)}"
    for cause in causes[:_MAX_CAUSES]:
        yield f"  {paint(*_MARKS[cause.difference.change])} {in_container(place_of(cause)[0], what_differs(cause))}."
        yield from (f"      {line}" for line in value_lines(cause))
        yield from [f"      Policy: {cause.policy}"] if cause.policy else ()
        yield from [f"      Fix: {sentence(cause.fix)}"] if cause.fix else ()
    if len(causes) > _MAX_CAUSES:
        yield f"  ... and {len(causes) - _MAX_CAUSES} more; --format json lists them all."
    for address, form in islice(change.pending.items(), _MAX_CAUSES):
        container, path = container_and_path(address)
        what = in_container(container, f"`{path}`" if path else "all of it")
        yield f"  {paint('?', 'yellow')} {what} is pending: {taken_for_placeholder(form)}."
    if set(change.pending.values()) - {PLACEHOLDER}:
        yield "  If that is ordinary text, pass --no-placeholders."
    if change.forgiven:
        yield paint(f"  {_noise(change)}", "dim")
    yield from (f"  {sentence(note)}" for note in change.notes)
    if change.definition:
        yield ""
        yield from full_view(change, show_values=report.show_values)


def _verdict(change: Change) -> str:
    if count := len(change.causes):
        return paint(f"{counted(count, 'difference')} {'forces' if count == 1 else 'force'} replacement", "red")
    if change.not_checked:
        return paint("not checked", "yellow")
    if change.pending:
        return paint("replaced only if a pending value changes", "yellow")
    return paint("no difference forces replacement", "green")


def _noise(change: Change) -> str:
    kinds = dict.fromkeys("order" if each.reordered else printable(str(each.address[-1])) for each in change.forgiven)
    examples = ", ".join(list(kinds)[:4]) + (", ..." if len(kinds) > 4 else "")
    harmless = counted(len(change.forgiven), "harmless difference")
    return f"{harmless} forgiven by {change.resource.provider_version}: {examples}"

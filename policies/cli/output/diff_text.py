"""Lays out the comparison of two texts of one task definition: from two files, or pasted from a preview."""

from collections.abc import Iterator
from itertools import islice

from ...diagnosis.result import Cause, Change, Diagnosis
from ...jsontext.placeholders import PLACEHOLDER
from ...model import printable
from ...model.addresses import container_and_path
from ...model.text import counted
from ...runner.result import in_container, sentence
from ..reports import DiagnosisReport
from .causes import place_of, word_difference, word_values
from .full_view import full_view
from .terminal import name_resource, paint, word_placeholder

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}
_MAX_CAUSES = 100
_MAX_EXAMPLES = 4


def render(report: DiagnosisReport) -> Iterator[str]:
    return render_comparison(report.diagnoses[0], report)


def render_comparison(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    """The verdict, and then the differences: those that force replacement, the pending ones, and the harmless."""
    [change] = diagnosis.tasks
    causes = change.causes
    yield f"{paint(name_resource(change.resource), 'bold')}: {_word_verdict(change)}"
    if change.not_checked:
        yield f"  {'Otherwise not checked: ' if causes else ''}{sentence(change.not_checked)}"
    for cause in causes[:_MAX_CAUSES]:
        yield from _word_cause(cause)
    if len(causes) > _MAX_CAUSES:
        yield f"  ... and {len(causes) - _MAX_CAUSES} more; --format json lists them all."
    yield from _word_pending(change)
    if change.forgiven:
        yield paint(f"  {_word_forgiven(change)}", "dim")
    yield from (f"  {sentence(note)}" for note in change.notes)
    if change.definition:
        yield ""
        yield from full_view(change, show_values=report.show_values)


def _word_cause(cause: Cause) -> Iterator[str]:
    mark, colour = _MARKS[cause.difference.change]
    yield f"  {paint(mark, colour)} {in_container(place_of(cause).container, word_difference(cause))}."
    yield from (f"      {line}" for line in word_values(cause))
    if cause.policy:
        yield f"      Policy: {cause.policy}"
    if cause.fix:
        yield f"      Fix: {sentence(cause.fix)}"


def _word_pending(change: Change) -> Iterator[str]:
    """Lists the values that could not be compared, because they are unknown or look like placeholders."""
    for address, form in islice(change.pending.items(), _MAX_CAUSES):
        container, path = container_and_path(address)
        what = in_container(container, f"`{path}`" if path else "all of it")
        yield f"  {paint('?', 'yellow')} {what} is pending: {word_placeholder(form)}."
    if set(change.pending.values()) - {PLACEHOLDER}:
        yield "  If that is ordinary text, pass --no-placeholders."


def _word_verdict(change: Change) -> str:
    if count := len(change.causes):
        return paint(f"{counted(count, 'difference')} {'forces' if count == 1 else 'force'} replacement", "red")
    if change.not_checked:
        return paint("not checked", "yellow")
    if change.pending:
        return paint("replaced only if a pending value changes", "yellow")
    return paint("no difference forces replacement", "green")


def _word_forgiven(change: Change) -> str:
    """Counts the differences that the provider ignores, and names the first few kinds."""
    kinds = dict.fromkeys("order" if each.reordered else printable(str(each.address[-1])) for each in change.forgiven)
    examples = ", ".join(islice(kinds, _MAX_EXAMPLES))
    if len(kinds) > _MAX_EXAMPLES:
        examples += ", ..."
    harmless = counted(len(change.forgiven), "harmless difference")
    return f"{harmless} forgiven by {change.resource.provider_version}: {examples}"

"""Words the entries below the table of a diagnosis: one for each problem, and then the notes.

The text, the Markdown and the annotations are all made of these.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ...diagnosis.result import Cause, Diagnosis, Gap, Problem, ProblemKind, ServiceWarning
from ...model import SERVICE, printable
from ...model.resource import SourceLine
from ...model.text import counted
from ...runner.result import sentence
from ..reports import NAME_LIMIT, DiagnosisReport
from .causes import list_evidence, place_of, word_difference, word_fix, word_values
from .full_view import full_view
from .naming import MAX_IN_A_LIST, join_some, name_with_container, name_with_noun, shorten_list
from .rows import MAX_EDITS_IN_A_ROW, edits_by_row, numbered_problems
from .terminal import name_line, paint, word_source, wrap_names

Level = Literal["error", "warning", "notice"]  # those of GitHub's annotations

_MAX_ENTRIES = 200
_INDENT = "\n   "


class Entry(NamedTuple):
    level: Level
    label: str  # in our own words alone, such as "Reason 1, on every run"
    statement: str  # what the entry is about, in one sentence
    heading: str  # the label, the place and the statement in one line, for a terminal
    details: Sequence[str] = ()  # further sentences
    listing: Sequence[str] = ()  # lines whose layout matters, such as values. They go before the details
    place: SourceLine | None = None

    @property
    def text(self) -> str:
        return _INDENT.join([self.heading, *self.listing, *self.details])


class _Style(NamedTuple):
    level: Level
    words: str


_STYLES: dict[ProblemKind, _Style] = {
    "perpetual": _Style("error", "on every run"),
    "mandatory": _Style("error", "mandatory"),
    "drift": _Style("warning", "changed outside Pulumi"),
    "unexplained": _Style("warning", "unexplained"),
    "advisory": _Style("warning", "advisory"),
    "edit": _Style("notice", "your edit"),
    "exempted": _Style("notice", "exempted"),
}


def make_entries(diagnosis: Diagnosis, report: DiagnosisReport, *, with_every_edit: bool = False) -> Iterator[Entry]:
    """The gravest come first. An edit that its row says in full gets none, unless `with_every_edit` asks for it."""
    numbered = numbered_problems(diagnosis)
    for number, problem in enumerate(numbered[:_MAX_ENTRIES], 1):
        yield _word_problem(problem, report, number)
    yield from map(_word_warning, diagnosis.problems_of_kind("warning"))

    others = diagnosis.problems_of_kind("advisory", "edit", "exempted", "forgiven")
    if not (with_every_edit or report.show_values):
        edits = edits_by_row(diagnosis)
        others = [each for each in others if each.kind != "edit" or not _is_said_in_a_row(each, edits)]
    for problem in others[:_MAX_ENTRIES]:
        yield _word_forgiven(problem) if problem.kind == "forgiven" else _word_problem(problem, report)
    if left_out := len(numbered[_MAX_ENTRIES:]) + len(others[_MAX_ENTRIES:]):
        yield _make_note("More", f"... and {left_out} more; --format json lists them all.")

    yield from map(_word_gap, diagnosis.problems_of_kind("gap"))
    yield from map(_word_partial_check, diagnosis.problems_of_kind("checked in part"))
    yield from _word_notes(diagnosis)
    yield from _word_requested_details(diagnosis, report)


def _is_said_in_a_row(edit: Problem, edits_of_rows: Mapping[str, Sequence[Problem]]) -> bool:
    """Whether an edit is a plain one, with no advice, and stands in a row that lists all of its edits."""
    is_plain = edit.members_like(Cause)[0].verdict.name in ("edited", "new")
    rows = (edits_of_rows[each.resource.urn] for each in edit.reaches if each.resource.urn in edits_of_rows)
    return is_plain and any(len(edits) <= MAX_EDITS_IN_A_ROW for edits in rows)


def _make_note(label: str, text: str) -> Entry:
    return Entry("notice", label, text, text)


def _word_problem(problem: Problem, report: DiagnosisReport, number: int | None = None) -> Entry:
    """Says what is wrong or was edited, where it stands, whom it reaches, and the fix."""
    first = problem.reasons[0]
    style = _STYLES[problem.kind]
    if isinstance(first, Cause):
        statement = word_difference(first)
        values = list(word_values(first)) if report.show_values else []
        consequence = ""
        fix = word_fix(first, show_values=report.show_values)
    else:
        statement = first.finding.problem
        values = [f"Value: {printable(first.value, NAME_LIMIT)}"] if first.value else []
        consequence = sentence(first.finding.consequence)
        fix = first.finding.advice
    is_rebuilt = isinstance(first, Cause) and first.verdict.name == "rebuilt"  # which is no fault
    advice = f"{'Note' if is_rebuilt else 'Fix'}: {sentence(fix)}" if fix else ""
    policy = f"[{first.policy}]" if first.policy else ""
    details = [consequence, *_word_reach(problem), f"{advice} {policy}".strip()]

    words = "rebuilt" if is_rebuilt else style.words
    place = paint(f"{name_line(problem.place)}: ", "bold") if problem.place else ""
    heading = f"{number}. {place}{statement} ({words})." if number else f"{words.capitalize()}: {place}{statement}."
    label = f"Reason {number}, {words}" if number else words.capitalize()
    return Entry(style.level, label, sentence(statement), heading, list(filter(None, details)), values, problem.place)


def _word_reach(problem: Problem) -> Iterator[str]:
    """Lists the resources that have the problem, the services that this does not name already, and its exemption."""
    yield from wrap_names("In:", shorten_list(map(name_with_container, problem.reasons)))
    services = [printable(each.resource.name) for each in problem.reaches if each.resource.type == SERVICE]
    named = {printable(each.resource.name) for each in problem.reasons}
    if len(services) > 1 and not named.issuperset(services):
        yield from wrap_names("Services:", shorten_list(services))
    if problem.exemption:
        yield f"Exempted: {printable(problem.exemption.reason, 200)}"


def _word_forgiven(problem: Problem) -> Entry:
    tasks = counted(len({each.resource.urn for each in problem.reasons}), "task definition")
    statement = f"{problem.reasons[0].policy} fires on {tasks}, but your provider forgives that."
    return Entry("notice", "Advisory", statement, f"Advisory: {statement}")


def _word_warning(problem: Problem) -> Entry:
    warning = problem.members_like(ServiceWarning)[0]
    names = join_some(sorted(printable(each.resource.name) for each in problem.reaches), MAX_IN_A_LIST)
    label = f"Warning ({warning.kind})"
    place = f" at {name_line(problem.place)}" if problem.place else ""
    message = sentence(warning.message)
    policy = f" [{warning.finding.policy}]" if warning.finding else ""
    fix = f"Fix: {sentence(warning.fix)}{policy}"
    return Entry(
        "warning",
        label,
        f"for {names}, {message}",
        f"{label} for {names}{place}: {message}",
        [fix],
        place=problem.place,
    )


def _word_gap(problem: Problem) -> Entry:
    gaps = problem.members_like(Gap)
    first = gaps[0]
    names = shorten_list(name_with_noun(each.resource) + word_source(each.resource) for each in gaps if each.resource)
    names = names or [printable(first.file, NAME_LIMIT)]
    heading = "\n".join(wrap_names("Not checked:", names)).replace("Not checked", paint("Not checked", "yellow"), 1)
    details = [sentence(first.reason)]
    if first.next_step:
        details.append(f"To check it, {first.next_step}.")
    return Entry("warning", "Not checked", f"{', '.join(names)}.", heading, details, place=problem.place)


def _word_partial_check(problem: Problem) -> Entry:
    gaps = problem.members_like(Gap)
    tasks = counted(len(gaps), "task definition")
    return _make_note("Checked in part", f"In {tasks}, {gaps[0].reason}. To check the rest, {gaps[0].next_step}.")


def _word_notes(diagnosis: Diagnosis) -> Iterator[Entry]:
    for task in diagnosis.tasks:
        for hint in task.hints:
            yield _make_note("Note", f"{name_with_noun(task.resource)}: {sentence(hint)}")
    yield from (_make_note("Note", note) for note in diagnosis.notes)


def _word_requested_details(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[Entry]:
    """What `--full` and `--verbose` add."""
    for task in diagnosis.tasks:
        if task.definition:
            lines = list(full_view(task, show_values=report.show_values))
            yield _make_note("The whole definition", name_with_noun(task.resource))._replace(listing=lines)
    causes = [cause for change in (*diagnosis.related, *diagnosis.tasks) for cause in change.causes]
    if report.verbose and causes:
        lines = [line for cause in causes for line in _word_evidence(cause)]
        yield Entry("notice", "Evidence", "", "Evidence:", listing=lines)


def _word_evidence(cause: Cause) -> Iterator[str]:
    path = place_of(cause).path
    place = f"{name_with_container(cause)}, `{path}`" if path else name_with_container(cause)
    yield f"{place}: {cause.verdict.name}, so the origin is {cause.origin or 'not known'}"
    yield from (f"  - {each}" for each in list_evidence(cause))

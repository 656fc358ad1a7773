"""A diagnosis as text: the answer, a row for each service that changes, and then the reasons.

Markdown and annotations are made of the same parts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...diagnosis.result import (
    KINDS,
    Cause,
    Diagnosis,
    Fate,
    Gap,
    Located,
    Outcome,
    Problem,
    ProblemKind,
    ServiceWarning,
)
from ...diagnosis.signs import ITSELF, Sign
from ...model import SERVICE, Resource, printable
from ...model.resource import SourceLine
from ...model.resource_types import about
from ...model.text import counted
from ...runner.result import sentence
from ..reports import NAME_LIMIT, DiagnosisReport
from . import diff_text
from .causes import evidence_of, fix_of, place_of, subject_of, value_lines, what_differs
from .full_view import full_view
from .terminal import at_source, file_and_line, not_checked_line, paint, where, wrapped

Level = Literal["error", "warning", "notice"]

LEVELS: dict[ProblemKind, Level] = {
    "perpetual": "error",
    "mandatory": "error",
    "drift": "warning",
    "unexplained": "warning",
    "advisory": "warning",
    "edit": "notice",
    "exempted": "notice",
    "forgiven": "notice",
}
_HEADLINES = {
    "failed": "the preview failed, so there is no whole answer.",
    "no ECS": "the stack has no ECS in it.",
    "exempted": "only what is exempted changes on every run.",
    "warnings": "no service changes, but see the warnings.",
    "unchecked": "nothing that could be checked changes.",
    "quiet": "nothing in ECS changes.",
}
_VERBS: dict[Fate, str] = {
    "deleted": "delete",
    "replaced": "replace",
    "redeployed": "redeploy",
    "created": "create",
    "updated": "update",
}
_TAILS = {
    "perpetual": "on every run",
    "mandatory": "mandatory",
    "drift": "changed outside Pulumi",
    "unexplained": "unexplained",
    "advisory": "advisory",
    "edit": "your edit",
    "exempted": "exempted",
}
_NUMBERED = ("perpetual", "mandatory", "drift", "unexplained")
_MAX_IN_A_SENTENCE = 3
_MAX_LISTED = 20
_MAX_ENTRIES = 200
_WIDEST_NAME = 30


class Row(NamedTuple):
    name: str
    fate: str
    why: list[tuple[str, str]]  # our own words, and those that hold the user's text


class Entry(NamedTuple):
    level: Level
    label: str  # our own words
    text: str
    place: SourceLine | None = None


def lines(report: DiagnosisReport) -> Iterator[str]:
    blocks: list[list[str]] = []
    for diagnosis in report.diagnoses:
        if diagnosis.kind == "change":
            blocks.append(list(diff_text.lines_of(diagnosis, report)))
        else:
            blocks += [list(opening(diagnosis, report)), *([entry.text] for entry in entries(diagnosis, report))]
    blocks = [block for block in (*blocks, list(file_gaps(report))) if block]
    for index, block in enumerate(blocks):
        yield from [""] * bool(index) + block
    if last := list(closing(report)):
        yield from [""] * (sum(map(len, blocks)) > 1) + last


def opening(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    answer = f"{name_of(diagnosis, report)}: {answer_of(diagnosis, str)}"
    yield paint(
        answer, "red" if diagnosis.headline == "every run" or diagnosis.problems_of_kind("mandatory") else "bold"
    )
    if table := rows(diagnosis):
        names, fates = min(_WIDEST_NAME, max(len(row.name) for row in table)), max(len(row.fate) for row in table)
        yield ""
        for row in table:
            why = "; ".join(f"{label} {text}".strip() for label, text in row.why)
            yield f"  {row.name:{names}}   {row.fate:{fates}}   {why}".rstrip()
        yield from (f"  {line}" for line in unchanged(diagnosis))


def name_of(diagnosis: Diagnosis, report: DiagnosisReport) -> str:
    file = printable(diagnosis.file, NAME_LIMIT)
    if not diagnosis.stack:
        return file
    return printable(diagnosis.stack) + (f" ({file})" if report.command != "why" and len(report.read) > 1 else "")


def answer_of(diagnosis: Diagnosis, quote: Callable[[str], str]) -> str:
    """`quote` wraps the user's text."""
    recurring = [each for each in diagnosis.services if each.recurring]
    recurring = recurring or [each for each in diagnosis.others if each.recurring]
    outcomes = (*diagnosis.services, *diagnosis.others)
    changing = [each for each in outcomes if each.fate != "unchanged" and not each.recurring]
    sentences = [_HEADLINES[diagnosis.headline]] if diagnosis.headline in _HEADLINES else []
    if recurring:
        by_fate: dict[str, list[str]] = defaultdict(list)
        for each in recurring:
            by_fate[f"{'would be' if each.fate == 'created' else '{}'} {each.recurring}"].append(
                quote(_label(each.resource))
            )
        clauses = (
            f"{_some(names)} {fate.format('is' if len(names) == 1 else 'are')}" for fate, names in by_fate.items()
        )
        sentences.append(f"{' and '.join(clauses)} on every run.")
    if changing and diagnosis.kind == "preview":
        start = "This run also" if recurring else "This run" if sentences else "this run"
        sentences.append(f"{start} {_deeds(changing)}.")
    elif not sentences:
        sentences.append("what is stored differs from what was sent.")
    mandatory, unexplained = (len(diagnosis.problems_of_kind(kind)) for kind in ("mandatory", "unexplained"))
    for count, words in ((mandatory, "mandatory finding"), (unexplained, "unexplained change")):
        sentences += [f"There {'is' if count == 1 else 'are'} {counted(count, words)}."] * bool(count)
    return " ".join(sentences)


def _deeds(outcomes: Sequence[Outcome]) -> str:
    services = [each for each in outcomes if each.resource.type == SERVICE]
    counts = Counter((each.fate, each.certain, _noun(each.resource)) for each in services or outcomes)
    deeds, last_noun = [], None
    for (fate, certain, noun), count in sorted(
        counts.items(), key=lambda item: (list(_VERBS).index(item[0][0]), not item[0][1])
    ):
        verb = f"{_VERBS[fate]}s" if certain else f"may {_VERBS[fate]}"
        deeds.append(f"{verb} {count if noun == last_noun else counted(count, noun)}")
        last_noun = noun
    return _some(deeds, len(deeds))


def rows(diagnosis: Diagnosis) -> list[Row]:
    reasons: dict[str, list[int]] = defaultdict(list)
    edits: dict[str, list[Problem]] = defaultdict(list)
    for number, problem in enumerate(_in_order(diagnosis), 1):
        for outcome in problem.reaches:
            if problem.kind in _NUMBERED:
                reasons[outcome.resource.urn].append(number)
            elif problem.kind == "edit":
                edits[outcome.resource.urn].append(problem)

    def row(outcome: Outcome) -> Row:
        numbers, own = reasons[outcome.resource.urn], edits[outcome.resource.urn]
        why = [(f"reason{'s' * (len(numbers) > 1)} {_some(list(map(str, numbers)), 6)}", "")] * bool(numbers)
        if outcome.renamed:
            words = "renamed without an alias, to" if outcome.fate == "deleted" else "renamed without an alias, from"
            why.append((words, printable(outcome.renamed.name)))
        briefs = list(dict.fromkeys(_brief(problem, outcome) for problem in own[:_MAX_IN_A_SENTENCE]))
        why += [("" if label in dict(briefs[:at]) else label, text) for at, (label, text) in enumerate(briefs)]
        why += [(f"and {len(own) - _MAX_IN_A_SENTENCE} more", "")] * (len(own) > _MAX_IN_A_SENTENCE)
        why += [("exempted", "")] * any(each.exemption for each in outcome.causes)
        why += [("but", each.brief) for each in outcome.warnings if each.kind != "rename"]
        return Row(_label(outcome.resource), _fate(outcome), why)

    listed = [each for each in diagnosis.services if each.fate != "unchanged" or each.warnings]
    gravity = [*_VERBS, "unchanged"]
    ordered = sorted(
        (*listed, *diagnosis.others),
        key=lambda each: (each.resource.type != SERVICE, not each.recurring, gravity.index(each.fate)),
    )
    return list(map(row, ordered))


def unchanged(diagnosis: Diagnosis) -> list[str]:
    count = sum(each.fate == "unchanged" and not each.warnings for each in diagnosis.services)
    return [f"({counted(count, 'more service')} {'is' if count == 1 else 'are'} unchanged)"] * bool(count)


def _fate(outcome: Outcome) -> str:
    fate = outcome.fate if outcome.certain else f"may be {outcome.fate}"
    if not outcome.recurring:
        return fate
    return (
        f"{fate} on every run"
        if outcome.recurring == outcome.fate
        else f"{fate}, then {outcome.recurring} on every run"
    )


def _brief(edit: Problem, outcome: Outcome) -> tuple[str, str]:
    causes = [each for each in edit.reasons if isinstance(each, Cause)]
    cause = next((each for each in causes[:_MAX_LISTED] if each in outcome.causes), causes[0])
    resource, name = cause.resource, f'{_noun(cause.resource)} "{printable(cause.resource.name)}"'
    if Sign.CONTEXT in cause.signs:
        return "", f"{name} is rebuilt"
    if cause.difference.address == ITSELF:
        return "your edit:", f"{name} is new"
    is_its_own = resource.urn in (outcome.resource.urn, *outcome.tasks)
    what = what_differs(cause) if cause.values and " -> " in what_differs(cause) else subject_of(cause)
    return "your edit:", what if is_its_own else f"{what} of {name}"


def _in_order(diagnosis: Diagnosis) -> list[Problem]:
    return sorted(diagnosis.problems_of_kind(*LEVELS), key=lambda each: KINDS.index(each.kind))


def entries(diagnosis: Diagnosis, report: DiagnosisReport, *, with_every_edit: bool = False) -> Iterator[Entry]:
    """An edit that its row says in full gets none."""
    problems = _in_order(diagnosis)
    numbered = [each for each in problems if each.kind in _NUMBERED]
    yield from (_problem(each, report, number) for number, each in enumerate(numbered[:_MAX_ENTRIES], 1))
    yield from _warnings(diagnosis)
    with_a_row = {each.resource.urn for each in (*diagnosis.services, *diagnosis.others)}
    reached = (each.resource.urn for problem in problems if problem.kind == "edit" for each in problem.reaches)
    edits = Counter(urn for urn in reached if urn in with_a_row)
    others = [
        each
        for each in problems[len(numbered) :]
        if each.kind != "edit" or with_every_edit or report.show_values or _needs_an_entry(each, edits)
    ]
    yield from (_problem(each, report) for each in others[:_MAX_ENTRIES])
    if left_out := len(numbered[_MAX_ENTRIES:] + others[_MAX_ENTRIES:]):
        yield Entry("notice", "More", f"... and {left_out} more; --format json lists them all.")
    yield from _gaps(diagnosis)
    notes = [f"{_named(each.resource)}: {sentence(note)}" for each in diagnosis.tasks for note in each.hints]
    yield from (Entry("notice", "Note", note) for note in (*notes, *diagnosis.notes))
    for change in diagnosis.tasks:
        if change.definition:
            view = full_view(change, show_values=report.show_values)
            yield Entry("notice", "The whole definition", "\n".join([_named(change.resource), *view]))
    if report.verbose and (
        causes := [cause for each in (*diagnosis.related, *diagnosis.tasks) for cause in each.causes]
    ):
        yield Entry(
            "notice", "Evidence", "\n".join(["Evidence:", *(line for each in causes for line in _evidence(each))])
        )


def _needs_an_entry(edit: Problem, edits: Counter[str]) -> bool:
    first, is_in_a_row = (
        edit.reasons[0],
        any(0 < edits[each.resource.urn] <= _MAX_IN_A_SENTENCE for each in edit.reaches),
    )
    return not is_in_a_row or (isinstance(first, Cause) and first.verdict.name not in ("edited", "new"))


def _problem(problem: Problem, report: DiagnosisReport, number: int | None = None) -> Entry:
    first, level, body = problem.reasons[0], LEVELS[problem.kind], list[str]()
    if problem.kind == "forgiven":
        tasks = counted(len({each.resource.urn for each in problem.reasons}), "task definition")
        return Entry(level, "Advisory", f"Advisory: {first.policy} fires on {tasks}, but your provider forgives that.")
    if isinstance(first, Cause):
        words, fix = what_differs(first), fix_of(first, show_values=report.show_values)
        body += value_lines(first) if report.show_values else ()
    else:
        words, fix = first.finding.problem, first.finding.advice
        body += [
            sentence(first.finding.consequence),
            *([f"Value: {printable(first.value, NAME_LIMIT)}"] if first.value else ()),
        ]
    body += wrapped("In:", _limited(map(_member, problem.reasons)))
    services = [printable(each.resource.name) for each in problem.reaches if each.resource.type == SERVICE]
    body += wrapped("Services:", _limited(services)) if len(services) > 1 else ()
    body += [f"Exempted: {printable(first.exemption.reason, 200)}"] if first.exemption else []
    is_rebuilt = isinstance(first, Cause) and first.verdict.name == "rebuilt"  # which is no fault
    advice = [f"{'Note' if is_rebuilt else 'Fix'}: {sentence(fix)}"] if fix else []
    body += filter(None, [" ".join([*advice, *([f"[{first.policy}]"] if first.policy else ())])])

    tail = "rebuilt" if is_rebuilt else _TAILS[problem.kind]
    place = paint(f"{file_and_line(problem.place)}: ", "bold") if problem.place else ""
    heading = f"{number}. {place}{words} ({tail})." if number else f"{tail.capitalize()}: {place}{words}."
    label = f"Reason {number}: {tail}" if number else tail.capitalize()
    return Entry(level, label, "\n   ".join([heading, *body]), problem.place)


def _member(member: Cause | Located) -> str:
    container = place_of(member)[0] if isinstance(member, Cause) else member.finding.container
    within = "" if container is None else f', container "{printable(container)}"'
    return f"{printable(member.resource.name)} ({_noun(member.resource)}{within})"


def _warnings(diagnosis: Diagnosis) -> Iterator[Entry]:
    for problem in diagnosis.problems_of_kind("warning"):
        first = problem.members_like(ServiceWarning)[0]
        names = _some(sorted(printable(each.resource.name) for each in problem.reaches), _MAX_LISTED)
        place = f" at {file_and_line(problem.place)}" if problem.place else ""
        text = f"Warning for {names}{place}: {sentence(first.message)}\n   Fix: {sentence(first.fix)} [{first.kind}]"
        yield Entry("warning", f"Warning: {first.kind}", text, problem.place)


def _gaps(diagnosis: Diagnosis) -> Iterator[Entry]:
    for problem in diagnosis.problems_of_kind("gap"):
        gaps = problem.members_like(Gap)
        first, resources = gaps[0], [each.resource for each in gaps if each.resource]
        names = _limited(_named(each) + at_source(each) for each in resources) or [printable(first.file, NAME_LIMIT)]
        text = [*wrapped(f"{paint('Not checked', 'yellow')}:", names), f"   {sentence(first.reason)}"]
        text += [f"   To check it, {first.next_step}."] if first.next_step else []
        yield Entry("warning", "Not checked", "\n".join(text), problem.place)
    for problem in diagnosis.problems_of_kind("checked in part"):
        gaps = problem.members_like(Gap)
        text_of_all = (
            f"In {counted(len(gaps), 'task definition')}, {gaps[0].reason}. To check the rest, {gaps[0].next_step}."
        )
        yield Entry("notice", "Checked in part", text_of_all)


def _evidence(cause: Cause) -> Iterator[str]:
    place = f"{_member(cause)}, `{path}`" if (path := place_of(cause)[1]) else _member(cause)
    yield f"  {place}: {cause.verdict.name}, so the origin is {cause.origin or 'not known'}"
    yield from (f"    - {each}" for each in evidence_of(cause))


def file_gaps(report: DiagnosisReport) -> Iterator[str]:
    return (not_checked_line(where(gap.file), gap.reason) for gap in report.file_gaps)


def closing(report: DiagnosisReport) -> Iterator[str]:
    """In our own words alone."""
    stacks = [each for each in report.diagnoses if each.kind in ("preview", "export")]
    services, tasks = (
        sum(len(each.services) for each in stacks),
        sum(not task.not_checked for each in stacks for task in each.tasks),
    )
    counts = [counted(count, noun) for count, noun in ((services, "service"), (tasks, "task definition")) if count]
    previews = sum(each.previews for each in stacks)
    how = f" in {counted(previews, 'preview')}" if previews else ""
    sentences = [f"Checked {' and '.join(counts)}{how}."] * bool(counts)
    if any(each.services and not each.refreshed for each in stacks):
        sentences.append(
            f"Deployments made outside Pulumi were not looked for: {'pass' if previews else 'preview with'} --refresh."
        )
    if sentences:
        yield " ".join(sentences)
    elif not report.diagnoses and report.exit_code == 0:
        yield "Found no ECS task definition."


def _noun(resource: Resource) -> str:
    """`aws:cloudwatch/logGroup:LogGroup` is a log group."""
    last = "Provider" if resource.type.startswith("pulumi:providers:") else resource.type.rpartition(":")[2]
    return about(resource.type).noun or printable(re.sub("(?<=[a-z])(?=[A-Z])", " ", last).lower())


def _named(resource: Resource) -> str:
    return f"{printable(resource.name)} ({_noun(resource)})"


def _label(resource: Resource) -> str:
    return printable(resource.name) if resource.type == SERVICE else _named(resource)


def _limited(names: Iterable[str]) -> list[str]:
    unique = list(dict.fromkeys(names))
    return unique if len(unique) <= _MAX_LISTED else [*unique[:_MAX_LISTED], f"and {len(unique) - _MAX_LISTED} more"]


def _some(names: list[str], limit: int = _MAX_IN_A_SENTENCE) -> str:
    *first, last = (names or [""]) if len(names) <= limit else [*names[:limit], f"{len(names) - limit} more"]
    return f"{', '.join(first)} and {last}" if first else last

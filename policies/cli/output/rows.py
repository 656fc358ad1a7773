"""Words the table of a diagnosis: a row for each service that changes, with its fate and the reasons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...diagnosis.result import FATES, Cause, Diagnosis, Outcome, Problem
from ...diagnosis.signs import ITSELF, Sign
from ...model import SERVICE, printable
from ...model.text import counted
from .causes import word_difference, word_subject
from .naming import MAX_IN_A_LIST, MAX_IN_A_SENTENCE, join_some, name_in_a_row, noun_for

_MAX_NUMBERS = 6


class Phrase(NamedTuple):
    """One part of a row's reasons. Markdown must put the user's text into code, so it is kept apart."""

    own_words: str
    users_text: str = ""


class Row(NamedTuple):
    name: str
    fate: str
    why: list[Phrase]


def numbered_problems(diagnosis: Diagnosis) -> list[Problem]:
    """The problems that rows refer to by number, in order."""
    return diagnosis.problems_of_kind("perpetual", "mandatory", "drift", "unexplained")


def edits_by_row(diagnosis: Diagnosis) -> dict[str, list[Problem]]:
    """The edits that reach each resource which has a row, by its URN."""
    edits: dict[str, list[Problem]] = {each.resource.urn: [] for each in (*diagnosis.services, *diagnosis.others)}
    for problem in diagnosis.problems_of_kind("edit"):
        for impact in problem.reaches:
            if impact.resource.urn in edits:
                edits[impact.resource.urn].append(problem)
    return edits


def make_rows(diagnosis: Diagnosis) -> list[Row]:
    """The services come first, and among them those that change on every run."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, problem in enumerate(numbered_problems(diagnosis), 1):
        for impact in problem.reaches:
            numbers[impact.resource.urn].append(number)
    edits = edits_by_row(diagnosis)
    services = [each for each in diagnosis.services if each.fate != "unchanged" or each.warnings]
    rows = []
    for outcome in sorted((*services, *diagnosis.others), key=_gravity):
        urn = outcome.resource.urn
        why = list(_word_reasons(outcome, numbers[urn], edits[urn]))
        rows.append(Row(name_in_a_row(outcome.resource), _word_fate(outcome), why))
    return rows


def word_unchanged(diagnosis: Diagnosis) -> Iterator[str]:
    """The line below the table that counts the services without a row, if there are any."""
    if count := sum(each.fate == "unchanged" and not each.warnings for each in diagnosis.services):
        yield f"({counted(count, 'more service')} {'is' if count == 1 else 'are'} unchanged)"


def _gravity(outcome: Outcome) -> tuple[bool, bool, int]:
    return outcome.resource.type != SERVICE, not outcome.recurring, FATES.index(outcome.fate)


def _word_fate(outcome: Outcome) -> str:
    fate = outcome.fate if outcome.certain else f"may be {outcome.fate}"
    if not outcome.recurring:
        return fate
    if outcome.recurring == outcome.fate:
        return f"{fate} on every run"
    return f"{fate}, then {outcome.recurring} on every run"


def _word_reasons(outcome: Outcome, numbers: Sequence[int], edits: Sequence[Problem]) -> Iterator[Phrase]:
    if numbers:
        noun = "reason" if len(numbers) == 1 else "reasons"
        yield Phrase(f"{noun} {join_some(list(map(str, numbers)), _MAX_NUMBERS)}")
    if outcome.renamed:
        direction = "to" if outcome.fate == "deleted" else "from"
        yield Phrase(f"renamed without an alias, {direction}", printable(outcome.renamed.name))
    yield from _word_edits(outcome, edits)
    if any(cause.exemption for cause in outcome.causes):
        yield Phrase("exempted")
    yield from (Phrase("but", warning.brief) for warning in outcome.warnings if warning.kind != "rename")


def _word_edits(outcome: Outcome, edits: Sequence[Problem]) -> Iterator[Phrase]:
    """The first few edits. "your edit:" is said only once."""
    said = set()
    for phrase in dict.fromkeys(_word_edit(edit, outcome) for edit in edits[:MAX_IN_A_SENTENCE]):
        yield phrase._replace(own_words="") if phrase.own_words in said else phrase
        said.add(phrase.own_words)
    if len(edits) > MAX_IN_A_SENTENCE:
        yield Phrase(f"and {len(edits) - MAX_IN_A_SENTENCE} more")


def _word_edit(edit: Problem, outcome: Outcome) -> Phrase:
    causes = edit.members_like(Cause)
    cause = next((each for each in causes[:MAX_IN_A_LIST] if each in outcome.causes), causes[0])
    name = f'{noun_for(cause.resource)} "{printable(cause.resource.name)}"'
    if Sign.CONTEXT in cause.signs:
        return Phrase("", f"{name} is rebuilt")
    if cause.difference.address == ITSELF:
        return Phrase("your edit:", f"{name} is new")
    has_numbers = cause.values and " -> " in word_difference(cause)
    what = word_difference(cause) if has_numbers else word_subject(cause)
    is_its_own = cause.resource.urn in (outcome.resource.urn, *outcome.tasks)
    return Phrase("your edit:", what if is_its_own else f"{what} of {name}")

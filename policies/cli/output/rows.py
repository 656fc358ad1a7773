"""Words the table of a diagnosis: a row for each service that changes, with its fate and the reasons."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...diagnosis.result import FATES, Cause, Diagnosis, Outcome, Problem, WarningKind
from ...model import SERVICE, printable
from ...model.text import counted
from .briefs import join_briefs, word_edit, word_reason
from .naming import MAX_IN_A_SENTENCE, join_some, name_in_a_row

MAX_EDITS_IN_A_ROW = 8
_MAX_REASONS_IN_WORDS = 2
_MAX_NUMBERS = 6
# These warnings say more about this run than the fate does, so they take its place in the row.
_FATE_OF_WARNING: dict[WarningKind, str] = {"refused": "ECS will refuse it", "scaled-to-zero": "scaled to zero"}


class Row(NamedTuple):
    names: list[str]  # of the services that have this fate for these reasons
    fate: str
    why: tuple[str, ...]

    def word_names(self, quote: Callable[[str], str] = str) -> str:
        """Lists the names, as in "cron, mailer + 10 more". `quote` wraps each."""
        shown = self.names if len(self.names) <= MAX_IN_A_SENTENCE else self.names[:2]
        names = ", ".join(map(quote, shown))
        return names if shown is self.names else f"{names} + {len(self.names) - len(shown)} more"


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
    """The gravest come first. Services with the same fate and reasons share a row, unless they have a warning."""
    reasons: dict[str, dict[int, Problem]] = defaultdict(dict)
    for number, problem in enumerate(numbered_problems(diagnosis), 1):
        for impact in problem.reaches:
            reasons[impact.resource.urn][number] = problem
    edits = edits_by_row(diagnosis)
    services = [each for each in diagnosis.services if each.fate != "unchanged" or each.warnings]
    rows: dict[object, Row] = {}
    for outcome in sorted((*services, *diagnosis.others), key=_gravity):
        urn = outcome.resource.urn
        fate = _word_fate(outcome)
        why = tuple(_word_why(outcome, reasons[urn], edits[urn])) or _word_plain_fate(outcome)
        key = urn if outcome.warnings else (outcome.resource.type, fate, why)
        rows.setdefault(key, Row([], fate, why)).names.append(name_in_a_row(outcome.resource))
    return [row._replace(names=sorted(row.names)) for row in rows.values()]


def word_unchanged(diagnosis: Diagnosis) -> Iterator[str]:
    """The line below the table that counts the services without a row, if there are any."""
    if count := sum(each.fate == "unchanged" and not each.warnings for each in diagnosis.services):
        yield f"({counted(count, 'more service')} {'is' if count == 1 else 'are'} unchanged)"


def _gravity(outcome: Outcome) -> tuple[bool, bool, bool, int]:
    is_stopped = any(warning.kind in _FATE_OF_WARNING for warning in outcome.warnings)
    return outcome.resource.type != SERVICE, not outcome.recurring, not is_stopped, FATES.index(outcome.fate)


def _word_fate(outcome: Outcome) -> str:
    kinds = {warning.kind for warning in outcome.warnings}
    if grave := next((words for kind, words in _FATE_OF_WARNING.items() if kind in kinds), None):
        return grave
    fate = outcome.fate if outcome.certain else f"may be {outcome.fate}"
    if not outcome.recurring:
        return fate
    if outcome.recurring == outcome.fate:
        return f"{fate} on every run"
    return f"{fate}, then {outcome.recurring} on every run"


def _word_why(outcome: Outcome, reasons: dict[int, Problem], edits: Sequence[Problem]) -> Iterator[str]:
    yield from dict.fromkeys(warning.brief for warning in outcome.warnings if warning.kind == "refused")
    yield from _word_numbered(outcome, reasons)
    if outcome.renamed:
        direction = "to" if outcome.fate == "deleted" else "from"
        yield f'renamed without an alias, {direction} "{printable(outcome.renamed.name)}"'
    briefs = (brief for edit in edits[:MAX_EDITS_IN_A_ROW] for brief in word_edit(edit, outcome))
    yield from join_briefs(dict.fromkeys(briefs))
    if len(edits) > MAX_EDITS_IN_A_ROW:
        yield f"and {counted(len(edits) - MAX_EDITS_IN_A_ROW, 'more edit')}"
    if any(map(_is_exempt, outcome.causes)):
        yield "exempted"
    said_already = ("rename", *_FATE_OF_WARNING)
    yield from (f"but {warning.brief}" for warning in outcome.warnings if warning.kind not in said_already)


def _word_numbered(outcome: Outcome, reasons: dict[int, Problem]) -> Iterator[str]:
    """The first reasons in a few words, each with its number, and the rest by their numbers alone."""
    numbers = list(reasons)
    for number in numbers[:_MAX_REASONS_IN_WORDS]:
        yield f"{word_reason(reasons[number], outcome)} (reason {number})"
    if rest := numbers[_MAX_REASONS_IN_WORDS:]:
        yield f"{'reason' if len(rest) == 1 else 'reasons'} {join_some(list(map(str, rest)), _MAX_NUMBERS)}"


def _word_plain_fate(outcome: Outcome) -> tuple[str, ...]:
    """Why a resource comes or goes, where nothing else says it."""
    if outcome.fate == "created":
        return ("it is new",)
    if outcome.fate != "deleted":
        return ()
    return ("it is no longer in the program" if outcome.certain else "it is missing from this preview",)


def _is_exempt(cause: Cause) -> bool:
    return cause.exemption is not None

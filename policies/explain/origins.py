"""Tells where each difference of a task definition comes from."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..compare.difference import Difference
from ..compare.resources import as_stored, compare_resources
from ..jsontext.placeholders import PLACEHOLDER
from ..model import NamedAddress, Resource
from ..rulekit.clock import is_calendar, is_clock
from ..rules import changing_values
from .explanation import Basis, Cause, Explanation, Quirk

_HASHED_FAMILY = re.compile(r"(.*)-[0-9a-f]{8}")


def find_origins(explanation: Explanation, last_run: Resource) -> None:
    """An edit differs from what the last run sent. Drift appeared only with the refresh. The rest is perpetual."""
    sent_before = replace(last_run, provider_version=explanation.new.provider_version)
    edits = compare_resources(sent_before, explanation.new).differences
    edited = {edit.address: edit for edit in edits}
    above_edits = {prefix for address in edited for prefix in _prefixes(address)}
    unrefreshed = {each.address for each in compare_resources(as_stored(last_run), explanation.new).differences}

    def with_origin(cause: Cause) -> Cause:
        address = cause.difference.address
        if edit := edited.get(address):
            return as_edit_or_clock(cause, edit.old, edit.new, last_run, explanation.new)
        if address in above_edits or not edited.keys().isdisjoint(_prefixes(address)):
            return replace(cause, basis=Basis.EDIT)
        return cause if address in unrefreshed else replace(cause, basis=Basis.REFRESH)

    explanation.causes = list(map(with_origin, explanation.causes))
    if last_run["trackLatest"].value is True:
        doubt_tracked_revision(explanation)


def as_edit_or_clock(cause: Cause, sent_before: object, sent: object, last_run: Resource, new: Resource) -> Cause:
    runs = last_run.program.run_at, new.program.run_at
    if is_clock(sent_before, sent, *runs):
        return replace(cause, basis=Basis.CLOCK, policy=changing_values.RULE.name, finding=None)
    return replace(cause, basis=Basis.EDIT, quirk=Quirk.CALENDAR if is_calendar(sent_before, sent, *runs) else None)


def clocks_in(task: Resource) -> Iterator[Cause]:
    """For an export, which shows no change: the places that hold the time at which the task was deployed."""
    for node in () if task.ignores("containerDefinitions") else changing_values.clocks(task):
        yield Cause(Difference(node.named_address, node.value, node.value), Basis.CLOCK, changing_values.RULE.name)


def doubt_tracked_revision(explanation: Explanation) -> None:
    """With `trackLatest`, a refresh stores the family's latest revision, whoever registered it."""
    explanation.causes = [
        replace(cause, basis=Basis.TRACKED_REVISION) if cause.basis is Basis.STORED and not cause.policy else cause
        for cause in explanation.causes
    ]


def has_hashed_family(task: Resource) -> bool:
    return "awsx:" in task.urn and bool(_HASHED_FAMILY.fullmatch(task["family"].text or ""))


def recognise_hashed_family(explanation: Explanation, last_run: Resource) -> None:
    """awsx's default family ends in a hash of the text, so it changes even when the provider forgives the rest."""
    new = explanation.new
    hashed = [_HASHED_FAMILY.fullmatch(task["family"].text or "") for task in (last_run, new)]
    stems = {match and match[1] for match in hashed}
    family = next((cause for cause in explanation.causes if cause.difference.address == ("family",)), None)
    if not (family and has_hashed_family(new)) or len(stems) > 1 or explanation.not_checked:
        return
    if last_run["containerDefinitions"].value == new["containerDefinitions"].value:
        return
    edits = [each for each in compare_resources(last_run, new).differences if each.input == "containerDefinitions"]
    index = explanation.causes.index(family)
    if edits:
        differing = {each.difference.input for each in explanation.causes}
        still_differs = explanation.pending or "containerDefinitions" in differing
        family = replace(family, quirk=Quirk.HASH_OF_CHANGES if still_differs else Quirk.HASH_OF_MENDING)
        if all(is_clock(edit.old, edit.new, last_run.program.run_at, new.program.run_at) for edit in edits):
            family = replace(family, basis=Basis.CLOCK)
        explanation.causes[index] = family
    elif explanation.pending:
        del explanation.causes[index]
        explanation.pending["family",] = PLACEHOLDER
    else:
        explanation.causes[index] = replace(family, quirk=Quirk.HASH_OF_SPELLING)


def _prefixes(address: NamedAddress) -> list[NamedAddress]:
    return [address[:length] for length in range(len(address), 0, -1)] or [address]

"""Puts a cause into words: what differs, where that comes from, the fix and, on request, the values."""

from typing import Any

from ...compare.difference import Difference
from ...compare.wording import stored_against_sent, subject
from ...explain.explanation import Basis, Cause, Quirk
from ...jsontext import LISTS, OBJECTS
from ...model import Opaque, printable
from ...model.addresses import name_of_entry
from ...model.resource import name_in, types_in
from ...rules import changing_values

_EVIDENCE = {
    Basis.STORED: "on every run",
    Basis.CLOCK: "a clock, so on every run",
    Basis.EDIT: "your edit",
    Basis.REFRESH: "changed outside Pulumi",
    Basis.TRACKED_REVISION: "with `trackLatest`, this may be CI's revision",
    Basis.HIDDEN: "it holds a secret, so its origin is not known",
}
_QUIRKS = {
    Quirk.RESPELT: "it is only respelt, between a name and an ARN. Write it as before",
    Quirk.CALENDAR: "none, unless the program takes this date from the clock: then it changes once a day",
    Quirk.HASH_OF_CHANGES: "none is needed: awsx makes `family` from a hash of the text, so it follows the other edits",
    Quirk.HASH_OF_SPELLING: (
        "the containers were only reordered or respelt, but awsx makes `family` from a hash of their text. "
        "Set `family` in `taskDefinitionArgs`, or keep the order stable"
    ),
}
_EDITED = {"added": "the program now sends {}", "removed": "the program no longer sends {}", "changed": "{} changed"}
_FILES = {"added": "{} is only in NEW", "removed": "{} is only in OLD", "changed": "{} changed"}


def what_differs(cause: Cause, store: str) -> str:
    if cause.basis in (Basis.STORED, Basis.REFRESH, Basis.TRACKED_REVISION):
        return stored_against_sent(cause.difference, store)
    if cause.basis is Basis.CLOCK and cause.difference.old == cause.difference.new:
        return f"{subject(cause.difference)} holds the time of the last run"
    wordings = _FILES if cause.basis is Basis.TWO_FILES else _EDITED
    return wordings[cause.difference.change].format(subject(cause.difference))


def evidence_of(cause: Cause) -> str | None:
    if cause.basis is Basis.FOLLOWS:
        return f"follows {printable(name_in(cause.leaders[0]))} ({printable(types_in(cause.leaders[0])[-1])})"
    return _EVIDENCE.get(cause.basis)


def fix_of(cause: Cause) -> str | None:
    if cause.finding:
        is_settled = cause.difference.kept is not None
        return cause.finding.fix if is_settled else cause.finding.advice
    if cause.quirk:
        return _QUIRKS[cause.quirk]
    if cause.basis is Basis.CLOCK:
        is_wanted = cause.difference.input == "triggers"
        return "none, if you mean to redeploy on every run" if is_wanted else changing_values.FIX
    return None


def old_and_new(difference: Difference) -> dict[str, Any]:
    if difference.reordered:
        sides = {"old": difference.old, "new": difference.new}
        return {side: [name_of_entry(entry) or None for entry in value if entry] for side, value in sides.items()}
    return {"old": _plain(difference.old), "new": _plain(difference.new)}


def _plain(value: Any) -> Any:
    if isinstance(value, Opaque):
        return f"[{value.value}]"
    if isinstance(value, LISTS):
        return [_plain(entry) for entry in value if entry is not None]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, OBJECTS) else value

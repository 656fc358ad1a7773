"""Puts a cause into words: what differs, where that comes from, the fix and, on request, the values."""

from typing import Any

from ...compare.difference import Difference
from ...compare.wording import stored_against_sent, subject
from ...explain.explanation import Basis, Cause, Explanation, Quirk
from ...jsontext import LISTS, OBJECTS
from ...model import Opaque
from ...model.addresses import name_of_entry
from ...rules import changing_values
from .terminal import title_of

_EVIDENCE = {
    Basis.STORED: "on every run",
    Basis.CLOCK: "a clock, so on every run",
    Basis.TWO_PREVIEWS: "so on every run",
    Basis.TWO_PREVIEWS_UPSTREAM: "whether that reaches ECS shows only once it is deployed",
    Basis.REPLAY: "seen only in a replay, so the placeholders may be the cause",
    Basis.PROVIDER: "its origin is not known",
    Basis.NEW: "your edit",
    Basis.EDIT: "your edit",
    Basis.REFRESH: "changed outside Pulumi",
    Basis.TRACKED_REVISION: "with `trackLatest`, this may be CI's revision",
    Basis.HIDDEN: "it holds a secret, so its origin is not known",
}
_QUIRKS = {
    Quirk.RESPELT: "it is only respelt, between a name and an ARN. Write it as before",
    Quirk.BUILD_CONTEXT: (
        "none, if you edited the image's source. Otherwise the build context differs: its hash covers the contents, "
        "paths and modes of all its files, so list `.git` and generated files in `.dockerignore`. "
        "A fresh checkout with another umask, and `pull: true`, rebuild it too"
    ),
    Quirk.RESOURCE_NAME: "give the resource a name that stays the same",
    Quirk.CALENDAR: "none, unless the program takes this date from the clock: then it changes once a day",
    Quirk.HASH_OF_CHANGES: "none is needed: awsx makes `family` from a hash of the text, so it follows the other edits",
    Quirk.HASH_OF_MENDING: (
        "none is needed: the containers now match what ECS stored. awsx makes `family` from a hash of their text, "
        "so it is replaced one last time"
    ),
    Quirk.HASH_OF_SPELLING: (
        "the containers were only reordered or respelt, but awsx makes `family` from a hash of their text. "
        "Set `family` in `taskDefinitionArgs`, or keep the order stable"
    ),
}
_SECRET = "[secret]"
_EDITED = {"added": "the program now sends {}", "removed": "the program no longer sends {}", "changed": "{} changed"}
_FILES = {"added": "{} is only in NEW", "removed": "{} is only in OLD", "changed": "{} changed"}


def what_differs(cause: Cause, store: str) -> str:
    if cause.basis in (Basis.STORED, Basis.REFRESH, Basis.TRACKED_REVISION):
        return stored_against_sent(cause.shown, store)
    if cause.basis in (Basis.TWO_PREVIEWS, Basis.TWO_PREVIEWS_UPSTREAM):
        what = "the resource's own name" if cause.quirk is Quirk.RESOURCE_NAME else subject(cause.shown)
        return f"{what} differs between two previews of the same program"
    if cause.basis is Basis.PROVIDER:
        return f"its provider finds a change in {subject(cause.shown)}, although the program sends the same"
    if cause.basis is Basis.NEW:
        return "it is new"
    if cause.basis is Basis.CLOCK and cause.difference.old == cause.difference.new:
        return f"{subject(cause.shown)} holds the time of the last run"
    wordings = _FILES if cause.basis is Basis.TWO_FILES else _EDITED
    return wordings[cause.difference.change].format(subject(cause.shown))


def evidence_of(cause: Cause) -> str | None:
    if cause.basis is Basis.FOLLOWS:
        return f"follows {title_of(cause.leaders[0])}"
    return _EVIDENCE.get(cause.basis)


def fix_of(cause: Cause) -> str | None:
    if cause.finding:
        is_settled = cause.difference.kept is not None
        return cause.finding.fix if is_settled else cause.finding.advice
    if cause.quirk:
        return _QUIRKS[cause.quirk]
    if cause.policy != changing_values.RULE.name:
        return None
    if cause.difference.input == "triggers":
        return "none, if you mean it to change on every run. To let that pass, exempt it from `changing-values`"
    return changing_values.FIX if cause.basis is Basis.CLOCK else "take it from something stable, such as the commit"


def is_masked(cause: Cause, explanation: Explanation) -> bool:
    """Where one side holds a secret, the other is its old or its new value."""
    difference = cause.difference
    return explanation.new.holds_secret(difference.input) or explanation.is_secret([difference.old, difference.new])


def old_and_new(difference: Difference, masked: bool) -> dict[str, Any]:
    if masked:
        return {"old": None if difference.old is None else _SECRET, "new": None if difference.new is None else _SECRET}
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

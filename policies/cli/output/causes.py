"""Puts a cause into words: what differs, where that comes from, the fix and, on request, the values."""

import json
from collections.abc import Iterator
from typing import Any

from ...compare.difference import Difference
from ...compare.wording import stored_against_sent, subject
from ...diagnosis.result import Cause
from ...diagnosis.signs import ITSELF, Sign
from ...jsontext import LISTS, OBJECTS
from ...model import TASK_DEFINITION, Opaque, printable
from ...model.addresses import container_and_path, name_of_entry
from ...model.secrecy import MASK

_EDITED = {"added": "the program now sends {}", "removed": "the program no longer sends {}", "changed": "{} changed"}
_FILES = {"added": "{} is only in NEW", "removed": "{} is only in OLD", "changed": "{} changed"}
_OPTIONS = {
    "taint": "it is tainted (`pulumi state untaint` removes the mark)",
    "--replace": "the command asks for its replacement, as with `--replace`",
    "replacementTrigger": "its option `replacementTrigger` changed",
    "initErrors": "its last update did not finish",
}


def place_of(cause: Cause) -> tuple[str | None, str]:
    """The container, and the path."""
    return (None, "") if cause.difference.address == ITSELF else container_and_path(cause.difference.address)


def subject_of(cause: Cause) -> str:
    return subject(cause.difference, container_and_path(cause.difference.address)[1])


def what_differs(cause: Cause) -> str:
    difference, what = cause.difference, subject_of(cause)
    edit = f"{what} {numbers}" if (numbers := _numbers(cause.values)) else _EDITED[difference.change].format(what)
    stored, file = (
        stored_against_sent(difference, place_of(cause)[1], _store(cause)),
        _FILES[difference.change].format(what),
    )
    option = _OPTIONS.get(cause.fact.input, f"a resource in its option {what} is replaced")
    return cause.verdict.words.format(what=what, edit=edit, stored=stored, file=file, option=option)


def fix_of(cause: Cause, *, show_values: bool) -> str | None:
    if cause.fix or cause.origin != "perpetual":
        return cause.fix
    hint = "" if show_values else "; --show-values prints it"
    if cause.resource.holds_secret(cause.fact.input):
        hint = "; it is secret, and `pulumi stack export --show-secrets` prints it"
    return f"no policy knows this cause, so send what {_store(cause)} stored{hint}"


def evidence_of(cause: Cause) -> list[str]:
    return [sign.value for sign in Sign if sign in cause.signs]


def value_lines(cause: Cause) -> Iterator[str]:
    values = old_and_new(cause.values) if cause.values and cause.difference.address != ITSELF else {}
    if MASK in values.values():
        yield "Its values are not shown, because they may hold a secret."
        return
    labels = {"old": "second preview" if Sign.VARIES in cause.signs and not cause.fact.step.old else "old"}
    for side, value in values.items():
        if value is not None:
            yield f"{labels.get(side, side)}: {printable(json.dumps(value, ensure_ascii=False), 2000)}"


def old_and_new(difference: Difference) -> dict[str, Any]:
    if difference.reordered:
        sides = {"old": difference.old, "new": difference.new}
        return {side: [name_of_entry(entry) or None for entry in value if entry] for side, value in sides.items()}
    return {"old": _plain(difference.old), "new": _plain(difference.new)}


def _store(cause: Cause) -> str:
    return "ECS" if cause.resource.type == TASK_DEFINITION else "AWS"


def _numbers(values: Difference | None) -> str | None:
    sides = [str(side).removesuffix(".0") for side in (values.old, values.new)] if values else []
    return " -> ".join(sides) if sides and all(side.isdecimal() and len(side) < 20 for side in sides) else None


def _plain(value: Any) -> Any:
    if isinstance(value, Opaque):
        return f"[{value.value}]"
    if isinstance(value, LISTS):
        return [_plain(entry) for entry in value if entry is not None]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, OBJECTS) else value

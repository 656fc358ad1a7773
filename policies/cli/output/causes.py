"""Puts a cause into words: what differs, where that comes from, the fix and, on request, the values."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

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


class Place(NamedTuple):
    """Where in a resource a cause lies."""

    container: str | None  # None outside the container definitions
    path: str  # empty for a whole container, or for the resource itself


class Values(NamedTuple):
    """The two sides of a difference, as plain JSON values."""

    old: Any
    new: Any


def place_of(cause: Cause) -> Place:
    """Splits the address of a cause into its container and the path within that."""
    if cause.difference.address == ITSELF:
        return Place(container=None, path="")
    return Place(*container_and_path(cause.difference.address))


def word_subject(cause: Cause) -> str:
    """Names the thing that differs, as the subject of a sentence."""
    _, path = container_and_path(cause.difference.address)
    return subject(cause.difference, path)


def word_difference(cause: Cause) -> str:
    """Says what differs. The verdict holds the sentence, and picks from the phrases that are offered here."""
    difference = cause.difference
    what = word_subject(cause)
    numbers = word_numbers(cause.values)
    return cause.verdict.words.format(
        what=what,
        edit=f"{what} {numbers}" if numbers else _EDITED[difference.change].format(what),
        stored=stored_against_sent(difference, place_of(cause).path, name_store(cause)),
        file=_FILES[difference.change].format(what),
        option=_OPTIONS.get(cause.fact.input, f"a resource in its option {what} is replaced"),
    )


def word_fix(cause: Cause, *, show_values: bool) -> str | None:
    """Returns the fix of a cause. One that recurs and has no known fix gets general advice."""
    if cause.fix or cause.origin != "perpetual":
        return cause.fix
    hint = "" if show_values else "; --show-values prints it"
    if cause.resource.holds_secret(cause.fact.input):
        hint = "; it is secret, and `pulumi stack export --show-secrets` prints it"
    return f"no policy knows this difference, so send what {name_store(cause)} stored{hint}"


def list_evidence(cause: Cause) -> list[str]:
    """Lists the signs that the verdict rests on, in a fixed order."""
    return [sign.value for sign in Sign if sign in cause.signs]


def word_values(cause: Cause) -> Iterator[str]:
    """Prints the old and the new value, one on each line, unless either is masked."""
    if not cause.values or cause.difference.address == ITSELF:
        return
    values = pair_values(cause.values)
    if MASK in values:
        yield "Its values are not shown, because they may hold a secret."
        return
    compares_two_previews = Sign.VARIES in cause.signs and not cause.fact.step.old
    old_label = "second preview" if compares_two_previews else "old"
    for label, value in ((old_label, values.old), ("new", values.new)):
        if value is not None:
            yield f"{label}: {printable(json.dumps(value, ensure_ascii=False), 2000)}"


def pair_values(difference: Difference) -> Values:
    """Returns both sides of a difference. A list that was only reordered is given as the names of its entries."""
    if difference.reordered:
        return Values(_name_entries(difference.old), _name_entries(difference.new))
    return Values(_to_json(difference.old), _to_json(difference.new))


def _name_entries(entries: Any) -> list[str | None]:
    return [name_of_entry(entry) or None for entry in entries if entry]


def name_store(cause: Cause) -> str:
    """Names what stores the resource of a cause."""
    return "ECS" if cause.resource.type == TASK_DEFINITION else "AWS"


def word_numbers(values: Difference | None) -> str | None:
    """Words an edit as in "256 -> 512", if both sides are whole numbers."""
    if not values:
        return None
    sides = [str(side).removesuffix(".0") for side in (values.old, values.new)]
    are_numbers = all(side.isdecimal() and len(side) < 20 for side in sides)
    return " -> ".join(sides) if are_numbers else None


def _to_json(value: Any) -> Any:
    """Converts a value to plain lists and dicts. An unknown or hidden value becomes a word in brackets."""
    if isinstance(value, Opaque):
        return f"[{value.value}]"
    if isinstance(value, LISTS):
        return [_to_json(entry) for entry in value if entry is not None]
    if isinstance(value, OBJECTS):
        return {key: _to_json(item) for key, item in value.items()}
    return value

"""Changes JSON text in place, so that every other byte stays as the user wrote it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from .spans import Member, Spans
from .values import Pointer

REMOVE = object()

_Splice = tuple[int, int, str]


def splice(text: str, values: Mapping[Pointer, object]) -> str:
    """Sets each value, or removes it if it is `REMOVE`. None of them may lie within another."""
    by_parent: dict[Pointer, dict[str | int, object]] = defaultdict(dict)
    for pointer, value in values.items():
        by_parent[pointer[:-1]][pointer[-1]] = value
    spans = Spans(text)
    splices = sorted(each for parent, changes in by_parent.items() for each in _splices(spans, parent, changes))
    pieces, position = [], 0
    for start, end, replacement in splices:
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def _splices(spans: Spans, pointer: Pointer, changes: dict[str | int, object]) -> Iterator[_Splice]:
    parent, _ = spans.find(pointer)
    members = spans.members(parent)
    any_kept = False
    for index, member in enumerate(members):
        if changes.get(member.key) is REMOVE:
            yield _removal(members, index, after_kept=any_kept)
            continue
        any_kept = True
        if member.key in changes:
            yield member.value_start, member.end, json.dumps(changes[member.key])
    present = {member.key for member in members}
    if added := {key: value for key, value in changes.items() if key not in present and value is not REMOVE}:
        end = members[-1].end if members else parent.value_start + 1
        comma = ", " if any_kept else ""
        yield end, end, comma + json.dumps(added)[1:-1]


def _removal(members: list[Member], index: int, *, after_kept: bool) -> _Splice:
    """A member takes one comma with it: the one before it, or else the one after."""
    member = members[index]
    if after_kept:
        return members[index - 1].end, member.end, ""
    return member.start, members[index + 1].start if index + 1 < len(members) else member.end, ""

"""Finds where a value stands in valid JSON text, and changes it there, so that every other byte stays as it is."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from . import Pointer
from .syntax import whole_number

_DECODER = json.JSONDecoder(parse_int=whole_number)
_GAP = re.compile(r"[ \t\r\n,:]*")
REMOVE = object()
_Splice = tuple[int, int, str]


@dataclass(frozen=True)
class Member:
    """A list entry or a key with its value, as offsets into the text."""

    start: int
    value_start: int
    end: int
    key: str | int


class Spans:
    """Finds the members of a JSON text. It scans one level at a time, and only where it is asked to."""

    def __init__(self, text: str) -> None:
        self.text = text
        start = self._skip(0)
        self.root = Member(start, start, len(text.rstrip()), "")
        self._by_key: dict[int, dict[str | int, Member]] = {}

    def members(self, parent: Member) -> list[Member]:
        opening = self.text[parent.value_start]
        if opening not in "[{":
            return []
        found: list[Member] = []
        start = self._skip(parent.value_start + 1)
        while self.text[start] not in "]}":
            key, value_start = len(found), start
            if opening == "{":
                key, key_end = _DECODER.raw_decode(self.text, start)
                value_start = self._skip(key_end)
            _, end = _DECODER.raw_decode(self.text, value_start)
            found.append(Member(start, value_start, end, key))
            start = self._skip(end)
        return found

    def find(self, pointer: Pointer) -> tuple[Member, bool]:
        """The member at `pointer` (the last, if its key is repeated) and True, or its nearest parent and False."""
        member = self.root
        for step in pointer:
            if member.value_start not in self._by_key:
                self._by_key[member.value_start] = {child.key: child for child in self.members(member)}
            child = self._by_key[member.value_start].get(step)
            if child is None:
                return member, False
            member = child
        return member, True

    def _skip(self, offset: int) -> int:
        gap = _GAP.match(self.text, offset)
        return gap.end() if gap else offset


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
    """Makes the splice that removes a member with one comma: the one before it, or else the one after."""
    member = members[index]
    if after_kept:
        return members[index - 1].end, member.end, ""
    return member.start, members[index + 1].start if index + 1 < len(members) else member.end, ""

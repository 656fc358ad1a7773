"""Finds where a value stands in valid JSON text."""

import json
import re
from dataclasses import dataclass

from .syntax import whole_number
from .values import Pointer

_DECODER = json.JSONDecoder(parse_int=whole_number)
_GAP = re.compile(r"[ \t\r\n,:]*")


@dataclass(frozen=True)
class Member:
    """A list entry or a key with its value, as offsets into the text."""

    start: int
    value_start: int
    end: int
    key: str | int


class Spans:
    """Scans one level at a time, and only where it is asked to."""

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

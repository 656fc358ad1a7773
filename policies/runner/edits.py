"""Applies edits to JSON text in place, so that every other byte stays as the user wrote it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..ecs.shapes import Path
from ..model import REMOVE, Edit
from ..provider.spans import Member, Spans

_Splice = tuple[int, int, str]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """No edit may lie within a value that another one sets or removes."""
    by_parent: dict[Path, dict[str | int, object]] = defaultdict(dict)
    for edit in edits:
        by_parent[edit.path[:-1]][edit.path[-1]] = edit.value
    spans = Spans(text)
    splices = sorted(splice for path, changes in by_parent.items() for splice in _splices(spans, path, changes))
    pieces, position = [], 0
    for start, end, replacement in splices:
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def _splices(spans: Spans, path: Path, changes: dict[str | int, object]) -> Iterator[_Splice]:
    parent, _ = spans.find(path)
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
        yield end, end, ", " * any_kept + json.dumps(added)[1:-1]


def _removal(members: list[Member], index: int, *, after_kept: bool) -> _Splice:
    """A member takes one comma with it: the one before it, or else the one after."""
    member = members[index]
    if after_kept:
        return members[index - 1].end, member.end, ""
    return member.start, members[index + 1].start if index + 1 < len(members) else member.end, ""

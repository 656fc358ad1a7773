"""Finds what differs between two previews of the same program, apart from the names that providers generate."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..compare.difference import Difference, pairs
from ..model import NamedAddress, Opaque, Resource
from ..model.opaque import leaves
from ..readers import Document, Step
from .changes import Changes

_WORD = re.compile(r"([A-Za-z0-9]+)")
_RANDOM_ENDING = re.compile(r"[-_]?[0-9a-f]{7,8}")


class _WordPair(NamedTuple):
    """The parts in which a word differs between two texts."""

    old: str
    new: str


class SecondPreview:
    """A second preview of the same program, matched with the first. It is empty if there was none."""

    def __init__(self, first: Changes, second: Document | None) -> None:
        self.is_whole = second is not None and not second.failed
        self._identify = first.identify
        self._steps: dict[str, Step] = {}
        if second:
            changes = Changes(second)
            self._steps = {changes.identify(step): step for step in changes.all.values() if step.operation != "delete"}
        self._renamings = {pair for step in first.steps.values() for pair in self._find_renamings(step)}

    def find_step(self, step: Step) -> Step | None:
        """Finds the second preview's step for the same resource."""
        return self._steps.get(self._identify(step))

    def is_real(self, difference: Difference) -> bool:
        """Whether a difference from the second preview to the first shows a value that changes.

        It does not if a side cannot be read, or if only generated names differ.
        """
        if any(isinstance(leaf, Opaque) for leaf in leaves([difference.old, difference.new])):
            return False
        old_text = json.dumps(difference.old, default=dict)
        new_text = json.dumps(difference.new, default=dict)
        words = _pair_differing_words(old_text, new_text)
        return words is None or not self._renamings.issuperset(words)

    def _find_renamings(self, step: Step) -> Iterator[_WordPair]:
        """Finds how a resource's generated names differ. One that is being created gets others in each preview."""
        again = self.find_step(step)
        if not again:
            return
        for name, value in step.new.inputs.items():
            other = again.new.inputs.get(name)
            if is_generated(step.new, name) and isinstance(other, str):
                yield from _pair_differing_words(other, value) or ()


def is_generated(resource: Resource, name: str) -> bool:
    """Whether the provider made up this input's text, as it does for a resource that is given no name."""
    value = resource.inputs.get(name)
    if not isinstance(value, str):
        return False
    if "__defaults" in resource.inputs:  # a bridged provider lists what it filled in
        return name in (resource.inputs["__defaults"] or ())
    if not name.lower().endswith("name") or name in resource.program.dependencies:
        return False
    # Other providers add a random ending to the resource's logical name.
    text, logical_name = value.lower(), resource.name.lower()
    return text.startswith(logical_name) and _RANDOM_ENDING.fullmatch(text, len(logical_name)) is not None


def find_differing_leaves(old: Any, new: Any, address: NamedAddress) -> Iterator[Difference]:
    """Compares two inputs of any type, with no model of their provider. Most lists are sets, so no order counts."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, before, after in pairs(old, new):
            yield from find_differing_leaves(before, after, (*address, key))
    elif _forget_order(old) == _forget_order(new):
        return
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from find_differing_leaves(before, after, (*address, index))
    else:
        yield Difference(address, old, new)


def _forget_order(value: Any) -> Any:
    """Turns a value into a form that is equal for all orders of its lists and keys."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)  # such as a policy document
    if isinstance(value, dict):
        return sorted((key, repr(_forget_order(item))) for key, item in value.items())
    return sorted(repr(_forget_order(item)) for item in value) if isinstance(value, list) else value


def _pair_differing_words(old: str, new: str) -> list[_WordPair] | None:
    """Pairs the words that differ between two texts. None if the texts differ in more than their words' letters."""
    old_parts = _WORD.split(old.lower())  # separators and words, in turn
    new_parts = _WORD.split(new.lower())
    differ_only_in_case = old_parts == new_parts and old != new
    if old_parts[::2] != new_parts[::2] or differ_only_in_case:
        return None
    return [_strip_shared_ends(a, b) for a, b in zip(old_parts, new_parts, strict=True) if a != b]


def _strip_shared_ends(old: str, new: str) -> _WordPair:
    start = _count_shared_start(old, new)
    end = _count_shared_start(old[start:][::-1], new[start:][::-1])
    return _WordPair(old[start : len(old) - end], new[start : len(new) - end])


def _count_shared_start(a: str, b: str) -> int:
    length = min(len(a), len(b))
    return next((index for index in range(length) if a[index] != b[index]), length)

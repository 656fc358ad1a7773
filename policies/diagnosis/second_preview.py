"""What differs between two previews of the same program, apart from the names that providers generate."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..compare.difference import Difference, pairs
from ..model import NamedAddress, Opaque, Resource
from ..model.opaque import leaves
from ..readers import Document, Step
from .changes import Changes

_WORD = re.compile(r"([A-Za-z0-9]+)")


class SecondPreview:
    def __init__(self, first: Changes, second: Document | None) -> None:
        changes = Changes(second) if second else None
        self._identity, self.is_whole = first.identity, bool(second and not second.failed)
        kept = (step for step in changes.all.values() if step.operation != "delete") if changes else ()
        self._steps = {changes.identity(step): step for step in kept} if changes else {}
        # A resource that is being created gets another generated name in each preview.
        self._renamings = {
            pair
            for step in first.steps.values()
            if (again := self.find_step(step))
            for name, value in step.new.inputs.items()
            if is_generated(step.new, name) and isinstance(other := again.new.inputs.get(name), str)
            for pair in _differing_words(other, value) or ()
        }

    def find_step(self, step: Step) -> Step | None:
        return self._steps.get(self._identity(step))

    def is_real(self, difference: Difference) -> bool:
        """Its new side is the first preview's. Not if a side cannot be read, or if only generated names differ."""
        if any(isinstance(leaf, Opaque) for leaf in leaves([difference.old, difference.new])):
            return False
        words = _differing_words(*(json.dumps(side, default=dict) for side in (difference.old, difference.new)))
        return words is None or not self._renamings.issuperset(words)


def is_generated(resource: Resource, name: str) -> bool:
    """A bridged provider lists what it filled in. Others add a random ending to the resource's own name."""
    value = resource.inputs.get(name)
    if not isinstance(value, str) or "__defaults" in resource.inputs:
        return isinstance(value, str) and name in (resource.inputs["__defaults"] or ())
    is_named_so = re.fullmatch(rf"{re.escape(resource.name)}[-_]?[0-9a-f]{{7,8}}", value, re.IGNORECASE)
    return bool(is_named_so) and name.lower().endswith("name") and name not in resource.program.dependencies


def differing_leaves(old: Any, new: Any, address: NamedAddress) -> Iterator[Difference]:
    """For inputs of any type, with no model of their provider. Most lists are sets, so no order counts."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, before, after in pairs(old, new):
            yield from differing_leaves(before, after, (*address, key))
    elif _in_any_order(old) == _in_any_order(new):
        return
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from differing_leaves(before, after, (*address, index))
    else:
        yield Difference(address, old, new)


def _in_any_order(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)  # such as a policy document
    if isinstance(value, dict):
        return sorted((key, repr(_in_any_order(item))) for key, item in value.items())
    return sorted(repr(_in_any_order(item)) for item in value) if isinstance(value, list) else value


def _differing_words(a: str, b: str) -> list[tuple[str, str]] | None:
    """Each pair, without the start and the end that its two words share. None if the texts do not line up."""
    first, second = _WORD.split(a.lower()), _WORD.split(b.lower())
    if first[::2] != second[::2] or (first == second and a != b):
        return None
    found = []
    for x, y in ((x, y) for x, y in zip(first, second, strict=True) if x != y):
        start = _shared_start(x, y)
        end = _shared_start(x[start:][::-1], y[start:][::-1])
        found.append((x[start : len(x) - end], y[start : len(y) - end]))
    return found


def _shared_start(a: str, b: str) -> int:
    return next((index for index, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))

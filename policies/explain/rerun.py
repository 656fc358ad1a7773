"""What a second preview of the same program shows: an input that differs between the two changes on every run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..compare.difference import Difference, enclosing, leaf_differences
from ..compare.resources import compare_resources
from ..model import TASK_DEFINITION, Opaque, Resource
from ..model.opaque import leaves
from ..readers import Document, Step
from ..rulekit.clock import is_clock
from ..rules import changing_values
from .explanation import Basis, Cause, Explanation, Quirk
from .flow import texts_in
from .origins import has_hashed_family

_WORD = re.compile(r"([A-Za-z0-9]+)")
_TAGS = ("tags", "tagsAll")


class Rerun:
    def __init__(self, first: Document, second: Document) -> None:
        self._second = {step.new.urn: step for step in (*second.steps, *second.other_steps)}
        self._second_is_whole = not second.failed
        self._causes: dict[str, list[Cause]] = {}
        # A resource that is being created gets another generated name in each preview.
        self._renamings = {
            pair
            for step in (*first.steps, *first.other_steps)
            if (again := self._second.get(step.new.urn))
            for name, value in step.new.inputs.items()
            if _is_generated(step.new, name) and isinstance(other := again.new.inputs.get(name), str)
            for pair in _differing_words(other, value) or ()
        }

    def apply(self, explanation: Explanation, step: Step) -> None:
        """Each cause that the two previews do not agree on is perpetual, and no other is a clock on weak evidence."""
        unstable = self._unstable(step)
        places = {each.difference.address for each in unstable}
        above = {address for each in unstable for address in enclosing(each.difference.address)}
        first = {each.difference.address: each for each in explanation.causes}
        steady = [
            _unless_still_a_clock(cause, step)
            for cause in explanation.causes
            if cause.difference.address not in above and places.isdisjoint(enclosing(cause.difference.address))
        ]
        explanation.causes = [_with_first(each, first.get(each.difference.address)) for each in unstable] + steady

    def unstable_texts(self, step: Step) -> Iterator[str]:
        causes = (each for each in self._unstable(step) if each.basis is Basis.TWO_PREVIEWS)
        return texts_in([each.difference.new for each in causes])

    def _unstable(self, step: Step) -> list[Cause]:
        urn = step.new.urn
        if urn not in self._causes:
            # A new input mostly updates an AWS resource in place, and that leaves its name and its ARN as they are.
            may_stay_there = step.operation == "create" and step.new.type.startswith("aws:") and not step.new.is_ecs
            self._causes[urn] = [
                Cause(difference, Basis.TWO_PREVIEWS_UPSTREAM if may_stay_there else Basis.TWO_PREVIEWS, quirk=quirk)
                for difference, quirk in self._differences(step)
                if not (may_stay_there and difference.input in _TAGS)
            ]
        return self._causes[urn]

    def _differences(self, step: Step) -> Iterator[tuple[Difference, Quirk | None]]:
        """The new side of each is the first preview's."""
        task, again = step.new, self._second.get(step.new.urn)
        if not again:
            if step.operation == "create" and self._second_is_whole:
                yield Difference(("name",), None, task.name), Quirk.RESOURCE_NAME
            return
        names = [name for name in {**task.inputs, **again.new.inputs} if _counts(step, name)]
        if task.type == TASK_DEFINITION and "containerDefinitions" in names:
            names.remove("containerDefinitions")
            yield from self._in_containers(again.new, task)
        if task.type == TASK_DEFINITION and has_hashed_family(task) and "family" in names:
            names.remove("family")
        for name in names:
            second, first = again.new.inputs.get(name), task.inputs.get(name)
            # Before the first deployment the provider cannot be asked whether an order counts.
            if second != first and (step.operation != "create" or _in_any_order(second) != _in_any_order(first)):
                yield from ((each, None) for each in leaf_differences(second, first, (name,)) if self._is_real(each))

    def _in_containers(self, second: Resource, first: Resource) -> Iterator[tuple[Difference, Quirk | None]]:
        texts = Difference((), second.inputs.get("containerDefinitions"), first.inputs.get("containerDefinitions"))
        if texts.old == texts.new or not self._is_real(texts):
            return
        # A placeholder is the same text in both, so what stands beside it can be compared.
        comparison = compare_resources(replace(second, placeholders=None), replace(first, placeholders=None))
        real = [each for each in comparison.differences if each.input == "containerDefinitions" and self._is_real(each)]
        yield from ((each, None) for each in real)
        if has_hashed_family(first) and not first.ignores("family"):
            family = Difference(("family",), second["family"].value, first["family"].value)
            yield family, Quirk.HASH_OF_CHANGES if real else Quirk.HASH_OF_SPELLING

    def _is_real(self, difference: Difference) -> bool:
        """Not if a side cannot be read, or if only generated names differ."""
        if any(isinstance(leaf, Opaque) for leaf in leaves([difference.old, difference.new])):
            return False
        words = _differing_words(*(json.dumps(side, default=dict) for side in (difference.old, difference.new)))
        return words is None or not self._renamings.issuperset(words)


def _counts(step: Step, name: str) -> bool:
    if name == "__defaults" or step.new.ignores(name, partly=True) or _is_generated(step.new, name):
        return False
    return step.operation == "create" or not step.reasons or name in step.reasons


def _is_generated(resource: Resource, name: str) -> bool:
    """A bridged provider lists what it filled in. Others only add a random ending to the resource's own name."""
    value = resource.inputs.get(name)
    if not isinstance(value, str):
        return False
    ending = value.lower().removeprefix(resource.name.lower())
    looks_generated = ending != value.lower() and bool(re.fullmatch(r"[-_]?[0-9a-f]{7,8}", ending))
    return name in (resource.inputs.get("__defaults") or ()) or (looks_generated and name.lower().endswith("name"))


def _differing_words(a: str, b: str) -> list[tuple[str, str]] | None:
    """Each pair, without the start and the end that its two words share. None if the texts do not line up."""
    first, second = _WORD.split(a.lower()), _WORD.split(b.lower())
    if first[::2] != second[::2] or (first == second and a != b):
        return None
    pairs = []
    for x, y in ((x, y) for x, y in zip(first, second, strict=True) if x != y):
        start = _shared_start(x, y)
        end = _shared_start(x[start:][::-1], y[start:][::-1])
        pairs.append((x[start : len(x) - end], y[start : len(y) - end]))
    return pairs


def _shared_start(a: str, b: str) -> int:
    return next((index for index, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _in_any_order(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)  # such as a policy document
    if isinstance(value, dict):
        return sorted((key, repr(_in_any_order(item))) for key, item in value.items())
    return sorted(repr(_in_any_order(item)) for item in value) if isinstance(value, list) else value


def _with_first(unstable: Cause, first: Cause | None) -> Cause:
    """The first preview's difference is against what is deployed, as every other one is."""
    cause = replace(unstable, policy=changing_values.RULE.name)
    return replace(cause, difference=first.difference) if first else cause


def _unless_still_a_clock(cause: Cause, step: Step) -> Cause:
    """A time that stood still between the previews may be a commit's. It is a clock only if it matches both runs."""
    if cause.basis is not Basis.CLOCK or not step.before_refresh:
        return cause
    runs = step.before_refresh.program.run_at, step.new.program.run_at
    if is_clock(cause.difference.old, cause.difference.new, *runs, both=True):
        return cause
    return replace(cause, basis=Basis.EDIT, policy=None)

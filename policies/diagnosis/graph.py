"""Which changes flow into which, and so the roots of each.

A dependency alone does not say: a role may get a new description, while a task definition uses only its ARN.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ..compare.resources import compare_resources
from ..model import TASK_DEFINITION
from ..model.opaque import is_readable, leaves
from ..model.resource_types import IMAGES, about
from ..readers import Step
from .facts import CONTEXT_HASHES, TAGS, Facts
from .second_preview import is_generated
from .signs import ITSELF, Fact, Sign
from .task_facts import TEXT

_SHORTEST_TRACE = 4  # a shorter text stands within another by chance
_NAMES = ("name", "identifier", "bucket")
_NOT_BUILT_FROM = {"provider", "cacheFrom", "cacheTo", "registries", "registry", "builder", "buildOnPreview", "load"}


class Link(NamedTuple):
    leader: Fact
    is_sure: bool  # or it passes through an unknown output that may come back the same


class Reach(NamedTuple):
    """Sets of roots, as bits: a long chain of them would otherwise take quadratic time and memory."""

    any: int = 0
    sure: int = 0

    @staticmethod
    def union(parts: Iterable["Reach"]) -> "Reach":
        any_, sure = 0, 0
        for part in parts:
            any_, sure = any_ | part.any, sure | part.sure
        return Reach(any_, sure)


class Graph:
    def __init__(self, facts: Facts, start: Iterable[Fact]) -> None:
        """Holds `start`, and all that flows into it. A fact without links is a root."""
        self._facts, self._roots = facts, list[Fact]()
        self.links: dict[Fact, list[Link]] = {}
        self.reach: dict[Fact, Reach] = {}
        pending = [(fact, False) for fact in reversed(list(start))]
        while pending:  # leaders first, without recursion, since a chain may be thousands long
            fact, leaders_are_done = pending.pop()
            if leaders_are_done:
                self.reach[fact] = self._reach_of(fact)
            elif fact not in self.links:
                self.links[fact] = list(self._links_of(fact))
                pending += [(fact, True), *((link.leader, False) for link in reversed(self.links[fact]))]

    def roots_in(self, bits: int, limit: int | None = None) -> list[Fact]:
        """The nearest come first."""

        def each() -> Iterator[Fact]:
            rest = bits
            while rest:
                yield self._roots[index := rest.bit_length() - 1]
                rest ^= 1 << index

        return list(islice(each(), limit))

    def _reach_of(self, fact: Fact) -> Reach:
        if links := self.links[fact]:
            reaches = ((self.reach.get(link.leader, Reach()), link.is_sure) for link in links)  # none in a cycle
            return Reach.union(Reach(each.any, each.sure * is_sure) for each, is_sure in reaches)
        if fact.step.operation == "create" and not fact.is_difference:  # as is anything, before it is deployed
            return Reach()
        self._roots.append(fact)
        bit = 1 << len(self._roots) - 1
        return Reach(bit, 0 if Sign.OLD_TEXT in fact.signs else bit)  # the new text may have fixed it

    def _links_of(self, fact: Fact) -> Iterator[Link]:
        if fact.copies:
            yield Link(fact.copies, True)
        for leader in fact.tied_to:
            yield from self._behind_outputs(leader, fact.step, is_sure=True)
        if fact.copies or fact.tied_to or fact.difference.address == ITSELF or Sign.NORMALISED in fact.signs:
            return
        sources, sent = self._facts.changes.sources(fact.step, fact.input), _texts_in(fact.difference.new)
        if Sign.VARIES in fact.signs:
            varying, candidates = _texts_in(fact.varying), (each for step in sources for each in self._facts.find(step))
            yield from (Link(each, True) for each in candidates if _any_in(self._varying_texts(each), varying))
        elif Sign.UNKNOWN in fact.signs:
            yield from self._behind_unknown(fact, sources)
        elif Sign.EDITED in fact.signs and not fact.signs & {Sign.HASH_OF_FIX, Sign.HASH_OF_SPELLING}:
            for source in sources:
                if copied := [each for each in self._facts.find(source) if _any_in(_new_texts_of(each), sent)]:
                    yield from (Link(each, True) for each in copied)
                elif _any_in(_new_texts(source), sent) or _is_reference(fact, source):
                    yield from self._behind_outputs(source, fact.step, is_sure=True)

    def _varying_texts(self, fact: Fact) -> list[str]:
        """A logical name is part of the name that is generated from it."""
        is_renamed = fact.difference.address == ITSELF and Sign.VARIES in fact.signs
        return _texts_in(fact.difference.new if is_renamed else fact.varying)

    def _behind_unknown(self, fact: Fact, sources: list[Step]) -> Iterator[Link]:
        """The sources that make it unknown: those whose unsettled outputs it held when it was last sent."""
        held, is_exact = _held_before(fact)
        unsettled = {each.new.urn: _unsettled(each) + ([] if is_exact else _overwritten(each)) for each in sources}
        used = {urn: [each for each in outputs if _stands_in(each, held)] for urn, outputs in unsettled.items()}
        able = [each for each in sources if each.operation != "update" or unsettled[each.new.urn]] or sources
        if any(used.values()):
            able = [each for each in able if used[each.new.urn] or each.operation == "create"]
        for source in able:
            outputs = used[source.new.urn]
            is_chance = not is_exact and len(able) > 1 and outputs and not _texts_in(outputs)  # only a number matches
            is_sure = not (is_chance or self._may_come_back_the_same(source, outputs, fact.step))
            yield from self._behind_outputs(source, fact.step, is_sure=is_sure)

    def _may_come_back_the_same(self, source: Step, outputs: list[Any], follower: Step) -> bool:
        if source.operation == "create" or source.new.type == TASK_DEFINITION:
            return False
        if source.new.type in IMAGES:
            return is_same_build(source, self._facts.find(source))
        if source.operation == "update" and source.new.type.startswith("aws:"):
            return not (outputs or _unsettled(source))
        last_run, followers_run = source.before_refresh or source.new, follower.before_refresh
        times = last_run.program.run_at, followers_run and followers_run.program.run_at
        if times[0] and times[1] and times[0] > times[1] and source.operation == "update":  # it did, the last time
            return True
        kept = {name: value for name, value in source.new.inputs.items() if value == last_run.inputs.get(name)}
        names = [
            value
            for name, value in kept.items()
            if name.lower().endswith(_NAMES) and not is_generated(source.new, name)
        ]
        return bool(outputs) and all(
            each in kept.values() or _any_in(_texts_in(names), _texts_in(each)) for each in outputs
        )

    def _behind_outputs(self, source: Step, follower: Step, *, is_sure: bool) -> Iterator[Link]:
        """The facts that give a resource new outputs."""
        facts, is_aws = self._facts.find(source), source.new.type.startswith("aws:")
        if source.operation == "replace":
            yield from (Link(each, is_sure) for each in [each for each in facts if each.replaces] or facts)
        elif source.operation == "create":
            # Only its next diff will say which inputs replace it. Older CLIs do not show `replaceOnChanges` either.
            is_task = source.new.type == TASK_DEFINITION
            for each in facts:
                is_named = each.difference.address == ITSELF or each.input.lower().endswith(_NAMES)
                if is_only_new(each) and follower.operation == "create":
                    continue
                if is_task or each.input not in TAGS or not is_aws:
                    yield Link(each, each.replaces if is_task else is_named or not is_aws or Sign.FORCED in each.signs)
        else:
            leaders = [each for each in facts if not (is_aws and each.input in TAGS)] or facts
            recurring = [each for each in leaders if each.signs & {Sign.VARIES, Sign.CLOCK, Sign.STORED}]
            for each in leaders:
                # Of several inputs, nothing says which one AWS computes the output from.
                is_one_of_many = is_aws and each in recurring and len(recurring) < len(leaders)
                is_beside = source.new.type in IMAGES and each.input in _NOT_BUILT_FROM
                yield Link(each, is_sure and not (is_one_of_many or is_beside))


def is_only_new(fact: Fact) -> bool:
    """That is no cause, unless something that is deployed takes a value from it."""
    return Sign.NEW in fact.signs and not fact.signs & {Sign.VARIES, Sign.GONE}


def is_same_build(image: Step, facts: Iterable[Fact]) -> bool:
    """Whether nothing is seen to differ in what it is built from."""
    stored, planned = image.old.outputs if image.old else {}, image.planned_outputs or {}
    hashes = [(stored.get(name), planned[name]) for name in CONTEXT_HASHES if isinstance(planned.get(name), str)]
    if image.operation == "create" or any(old != new for old, new in hashes) or (image.deletes_old and not hashes):
        return False
    beside = _NOT_BUILT_FROM | ({"imageTag"} if image.deletes_old else set())
    return all(each.input in beside or (Sign.FORCED in each.signs and image.operation == "replace") for each in facts)


def _is_reference(fact: Fact, source: Step) -> bool:
    """A service's strings are names and ARNs."""
    is_around_ecs = about(fact.step.new.type).compared_by == "provider"
    return is_around_ecs and isinstance(fact.difference.new, str) and source.operation != "update"


def _held_before(fact: Fact) -> tuple[list[str], bool]:
    """The texts that were last sent where it is unknown now, and whether that is known to the very place."""
    new, last_run = fact.step.new, fact.step.before_refresh
    if not last_run or fact.input != TEXT:
        return _texts_in(last_run.inputs.get(fact.input) if last_run else None), True
    if not (new.decoded.sent and last_run.decoded.sent):
        return _texts_in(last_run.decoded.sent), False
    as_text = replace(new, placeholders=None)  # so that each placeholder differs from what stood in its place
    return _texts_in(
        [each.old for each in compare_resources(last_run, as_text).differences if each.input == TEXT]
    ), True


def _unsettled(step: Step) -> list[Any]:
    """The old values of the outputs that are unknown now."""
    outputs, planned = step.old.outputs if step.old else {}, step.planned_outputs
    if planned is not None:
        names = [name for name in outputs if name not in planned or not is_readable(planned[name])]
    elif step.operation == "update" and step.new.type.startswith("aws:"):  # it keeps its name and its ARN
        names = [name for name in step.reasons if name in outputs and name not in step.new.inputs]
    else:
        names = [name for name in outputs if name not in step.new.inputs]
    return [outputs[name] for name in names if outputs[name] not in (None, "") and not name.startswith("__")]


def _overwritten(step: Step) -> list[Any]:
    """The old values of the inputs that change. In a text that cannot be seen, the new ones cannot be traced."""
    last = step.before_refresh.inputs if step.before_refresh else {}
    return [value for name, value in last.items() if isinstance(value, str) and value != step.new.inputs.get(name)]


def _stands_in(output: Any, texts: list[str]) -> bool:
    if type(output) in (int, float):  # such as a parameter's version
        return any(text.rpartition(":")[2] == str(output).removesuffix(".0") for text in texts)
    return _any_in(_texts_in(output), texts)


def _texts_in(value: Any) -> list[str]:
    return [leaf.strip() for leaf in leaves(value) if isinstance(leaf, str)]


def _new_texts_of(fact: Fact) -> set[str]:
    is_input = fact.difference.address != ITSELF and fact.signs & {Sign.EDITED, Sign.VARIES}
    return set(_texts_in(fact.difference.new)).difference(_texts_in(fact.difference.old)) if is_input else set()


def _new_texts(step: Step) -> set[str]:
    """Those that the resource holds after this step, and did not before."""
    before = _texts_in([step.old.inputs, step.old.outputs]) if step.old else ()
    return set(_texts_in([step.new.inputs, step.planned_outputs])).difference(before)


def _any_in(parts: Iterable[str], texts: list[str]) -> bool:
    return any(part in text if len(part) >= _SHORTEST_TRACE else part == text != "" for part in parts for text in texts)

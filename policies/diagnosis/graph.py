"""Which changes flow into which, and so the roots of each.

A dependency alone does not say: a role may get a new description, while a task definition uses only its ARN.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ..compare.difference import Difference
from ..compare.resources import compare_resources
from ..model import TASK_DEFINITION
from ..model.opaque import is_readable
from ..model.resource_types import IMAGES, about
from ..readers import Step
from .facts import CONTEXT_HASHES, TAGS, Facts
from .flows import (
    any_stands_in,
    is_a_label,
    is_a_name,
    is_explained_by,
    is_passed_on,
    list_newly_offered_texts,
    list_offered_texts,
    list_texts,
)
from .second_preview import is_generated
from .signs import ITSELF, Fact, Sign
from .task_facts import TEXT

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
        """Holds `start`, and all that flows into it."""
        self._facts, self._roots = facts, list[Fact]()
        self.links: dict[Fact, list[Link]] = {}
        self._partly_own: set[Fact] = set()  # these have links, but the links do not explain all that changes
        self.reach: dict[Fact, Reach] = {}
        pending = [(fact, False) for fact in reversed(list(start))]
        while pending:  # leaders first, without recursion, since a chain may be thousands long
            fact, leaders_are_done = pending.pop()
            if leaders_are_done:
                self.reach[fact] = self._reach_of(fact)
            elif fact not in self.links:
                self.links[fact] = list(self._links_of(fact))
                pending += [(fact, True), *((link.leader, False) for link in reversed(self.links[fact]))]

    def is_root(self, fact: Fact) -> bool:
        """Whether a change starts here, at least in part."""
        return not self.links[fact] or fact in self._partly_own

    def roots_in(self, bits: int, limit: int | None = None) -> list[Fact]:
        """The nearest come first."""

        def each() -> Iterator[Fact]:
            rest = bits
            while rest:
                yield self._roots[index := rest.bit_length() - 1]
                rest ^= 1 << index

        return list(islice(each(), limit))

    def _reach_of(self, fact: Fact) -> Reach:
        reaches = ((self.reach.get(link.leader, Reach()), link.is_sure) for link in self.links[fact])  # none in a cycle
        inherited = Reach.union(Reach(each.any, each.sure * is_sure) for each, is_sure in reaches)
        is_only_created = fact.step.operation == "create" and not fact.is_difference
        if is_only_created or not self.is_root(fact):
            return inherited
        self._roots.append(fact)
        bit = 1 << len(self._roots) - 1
        own = Reach(bit, 0 if Sign.OLD_TEXT in fact.signs else bit)  # the new text may have fixed it
        return Reach.union([inherited, own])

    def _links_of(self, fact: Fact) -> Iterator[Link]:
        if fact.copies:
            yield Link(fact.copies, True)
        for leader in fact.tied_to:
            yield from self._behind_outputs(leader, fact.step, is_sure=True)
        if fact.copies or fact.tied_to or fact.difference.address == ITSELF or Sign.NORMALISED in fact.signs:
            return
        sources = self._facts.changes.sources(fact.step, fact.input)
        if Sign.VARIES in fact.signs:
            if fact.varying:
                yield from self._link_by_text(fact, fact.varying, sources)
        elif Sign.UNKNOWN in fact.signs:
            yield from self._behind_unknown(fact, sources)
        elif Sign.EDITED in fact.signs and not fact.signs & {Sign.HASH_OF_FIX, Sign.HASH_OF_SPELLING}:
            yield from self._link_by_text(fact, fact.difference, sources)

    def _link_by_text(self, fact: Fact, change: Difference, sources: list[Step]) -> list[Link]:
        """Links a known value to the changes whose text stands in it.

        If those do not explain all of its change, it stays a root too. So in doubt both changes are problems.
        """
        texts = list_texts(change.new)
        varies = Sign.VARIES in fact.signs
        flows: list[Link] = []
        guesses: list[Link] = []
        offered: list[str] = []
        for source in sources:
            offered += list_offered_texts(source)
            alike = [each for each in self._facts.find(source) if any_stands_in(_changed_texts(each, varies), texts)]
            passed_on = [each for each in alike if _is_passed_on(each)]
            if passed_on:
                flows += (Link(each, is_sure=True) for each in passed_on)
                offered += (text for each in passed_on for text in _changed_texts(each, varies))
            elif not varies and _is_reference(fact, source):
                flows += self._behind_outputs(source, fact.step, is_sure=True)
                offered += texts
            elif not varies and any_stands_in(list_newly_offered_texts(source), texts):
                flows += self._behind_outputs(source, fact.step, is_sure=True)
            else:
                guesses += (Link(each, is_sure=False) for each in alike if not is_a_label(source.new, each.input))
        if flows and is_explained_by(change, offered):
            return flows
        self._partly_own.add(fact)
        return [*flows, *guesses]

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
            is_chance = not is_exact and len(able) > 1 and outputs and not list_texts(outputs)  # only a number matches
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
        names = [value for name, value in kept.items() if is_a_name(name) and not is_generated(source.new, name)]
        return bool(outputs) and all(
            each in kept.values() or any_stands_in(list_texts(names), list_texts(each)) for each in outputs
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
                is_named = each.difference.address == ITSELF or is_a_name(each.input)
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
    """Whether a whole input, such as a service's `cluster`, is the name or the ARN of a resource that is made anew."""
    is_around_ecs = about(fact.step.new.type).compared_by == "provider"
    is_whole_input = len(fact.difference.address) == 1 and isinstance(fact.difference.new, str)
    return is_around_ecs and is_whole_input and source.operation != "update"


def _is_passed_on(fact: Fact) -> bool:
    return fact.difference.address == ITSELF or is_passed_on(fact.step.new, fact.input)


def _held_before(fact: Fact) -> tuple[list[str], bool]:
    """The texts that were last sent where it is unknown now, and whether that is known to the very place."""
    new, last_run = fact.step.new, fact.step.before_refresh
    if not last_run or fact.input != TEXT:
        return list_texts(last_run.inputs.get(fact.input) if last_run else None), True
    if not (new.decoded.sent and last_run.decoded.sent):
        return list_texts(last_run.decoded.sent), False
    as_text = replace(new, placeholders=None)  # so that each placeholder differs from what stood in its place
    differences = compare_resources(last_run, as_text).differences
    return list_texts([each.old for each in differences if each.input == TEXT]), True


def _unsettled(step: Step) -> list[Any]:
    """The old values of the outputs that are unknown now."""
    outputs, planned = step.old.outputs if step.old else {}, step.planned_outputs
    if planned is not None:
        names = [name for name in outputs if name not in planned or not is_readable(planned[name])]
    elif step.operation == "update" and step.new.type.startswith("aws:"):  # it keeps its name and its ARN
        names = [name for name in step.reasons if name in outputs and name not in step.new.inputs]
    else:
        names = [name for name in outputs if name not in step.new.inputs]
    usable = (name for name in names if not (name.startswith("__") or is_a_label(step.new, name)))
    return [outputs[name] for name in usable if outputs[name] not in (None, "")]


def _overwritten(step: Step) -> list[Any]:
    """The old values of the inputs that change and are passed on."""
    last = step.before_refresh.inputs if step.before_refresh else {}
    changed = (name for name, value in last.items() if isinstance(value, str) and value != step.new.inputs.get(name))
    return [last[name] for name in changed if is_passed_on(step.new, name)]


def _stands_in(output: Any, texts: list[str]) -> bool:
    if type(output) in (int, float):  # such as a parameter's version
        return any(text.rpartition(":")[2] == str(output).removesuffix(".0") for text in texts)
    return any_stands_in(list_texts(output), texts)


def _changed_texts(fact: Fact, between_previews: bool) -> set[str]:
    """The texts that are new at a place: since the last run, or else compared with the second preview."""
    is_the_resource = fact.difference.address == ITSELF
    if between_previews:
        if is_the_resource and Sign.VARIES in fact.signs:  # a logical name is part of the name generated from it
            return {fact.step.new.name, *list_offered_texts(fact.step)}
        return set(list_texts(fact.varying.new)) if fact.varying else set()
    if is_the_resource or Sign.EDITED not in fact.signs:
        return set()
    return set(list_texts(fact.difference.new)).difference(list_texts(fact.difference.old))

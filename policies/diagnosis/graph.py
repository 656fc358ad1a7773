"""Works out which changes flow into which, and so the roots of each.

A dependency alone does not say: a role may get a new description, while a task definition uses only its ARN. A known
value is traced by its text, and an unknown one by the outputs that it held in the last run.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ..compare.difference import Difference
from ..compare.resources import compare_resources
from ..model import TASK_DEFINITION
from ..model.opaque import is_readable
from ..model.resource_types import CLOUD_MAP_SERVICE, IMAGES, about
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
    """Points from a fact to one that it follows."""

    leader: Fact
    is_sure: bool  # or else it is a guess, or passes through an unknown output that may come back the same


class Reach(NamedTuple):
    """The roots that reach a fact. Each set is held as bits, or a long chain would take quadratic time and memory."""

    any: int = 0
    sure: int = 0  # those that reach it by sure links alone

    @staticmethod
    def union(parts: Iterable["Reach"]) -> "Reach":
        total = Reach()
        for part in parts:
            total = Reach(total.any | part.any, total.sure | part.sure)
        return total


class _Held(NamedTuple):
    """The texts that were last sent where a value is unknown now."""

    texts: list[str]
    is_exact: bool  # or else the very place is not known, and these are all the texts of the containers


class Graph:
    """The facts in `start`, and all that flows into them."""

    def __init__(self, facts: Facts, start: Iterable[Fact]) -> None:
        self.links: dict[Fact, list[Link]] = {}
        self.reach: dict[Fact, Reach] = {}
        self._facts = facts
        self._roots: list[Fact] = []  # each at the index of its bit
        self._partly_own: set[Fact] = set()  # their links do not explain all that changes in them
        # Leaders are done first. There is no recursion, since a chain may be thousands long.
        pending = [(fact, False) for fact in reversed(list(start))]
        while pending:
            fact, leaders_are_done = pending.pop()
            if leaders_are_done:
                self.reach[fact] = self._compute_reach(fact)
            elif fact not in self.links:
                self.links[fact] = list(self._find_links(fact))
                pending.append((fact, True))
                pending += ((link.leader, False) for link in reversed(self.links[fact]))

    def is_root(self, fact: Fact) -> bool:
        """Whether a change starts here, at least in part."""
        return not self.links[fact] or fact in self._partly_own

    def list_roots(self, bits: int, limit: int | None = None) -> list[Fact]:
        """Lists the roots in one set of a `Reach`, the nearest first."""
        roots: list[Fact] = []
        while bits and len(roots) != limit:
            index = bits.bit_length() - 1
            roots.append(self._roots[index])
            bits ^= 1 << index
        return roots

    def _compute_reach(self, fact: Fact) -> Reach:
        """Joins the roots of a fact's leaders, and gives the fact a bit of its own if it is a root."""
        parts = []
        for link in self.links[fact]:
            reach = self.reach.get(link.leader, Reach())  # in a cycle, the leader has none yet
            parts.append(reach if link.is_sure else Reach(reach.any))
        # That a value of a new resource is unknown is no cause: anything is, before it is deployed.
        is_only_undeployed = fact.step.operation == "create" and not fact.is_difference
        if self.is_root(fact) and not is_only_undeployed:
            bit = 1 << len(self._roots)
            self._roots.append(fact)
            may_be_fixed = Sign.OLD_TEXT in fact.signs  # by the new text, which cannot be seen
            parts.append(Reach(bit) if may_be_fixed else Reach(bit, sure=bit))
        return Reach.union(parts)

    def _find_links(self, fact: Fact) -> Iterator[Link]:
        if fact.copies:
            yield Link(fact.copies, is_sure=True)
        for leader in fact.tied_to:
            yield from self._link_through_outputs(leader, fact.step, is_sure=True)
        if fact.copies or fact.tied_to or fact.difference.address == ITSELF or Sign.NORMALISED in fact.signs:
            return
        sources = self._facts.changes.find_sources(fact.step, fact.input)
        if Sign.VARIES in fact.signs:
            if fact.varying:
                yield from self._link_by_text(fact, fact.varying, sources)
        elif Sign.UNKNOWN in fact.signs:
            yield from self._link_unknown(fact, sources)
        elif Sign.EDITED in fact.signs and not fact.signs & {Sign.HASH_OF_FIX, Sign.HASH_OF_SPELLING}:
            yield from self._link_by_text(fact, fact.difference, sources)

    def _link_by_text(self, fact: Fact, change: Difference, sources: list[Step]) -> list[Link]:
        """Links a known value to the changes whose text stands in it.

        If those do not explain all of its change, it stays a root too. So in doubt both changes are problems.
        """
        texts = list_texts(change.new)
        varies = Sign.VARIES in fact.signs
        list_changed_texts = _list_varying_texts if varies else _list_edited_texts
        flows: list[Link] = []
        guesses: list[Link] = []
        offered: list[str] = []
        for source in sources:
            offered += list_offered_texts(source)
            alike = [each for each in self._facts.find(source) if any_stands_in(list_changed_texts(each), texts)]
            passed_on = [each for each in alike if _is_passed_on(each)]
            if passed_on:
                flows += (Link(each, is_sure=True) for each in passed_on)
                offered += (text for each in passed_on for text in list_changed_texts(each))
            elif not varies and _is_reference(fact, source):
                flows += self._link_through_outputs(source, fact.step, is_sure=True)
                offered += texts
            elif not varies and any_stands_in(list_newly_offered_texts(source), texts):
                flows += self._link_through_outputs(source, fact.step, is_sure=True)
            else:
                guesses += (Link(each, is_sure=False) for each in alike if not is_a_label(source.new, each.input))
        if flows and is_explained_by(change, offered):
            return flows
        self._partly_own.add(fact)
        return [*flows, *guesses]

    def _link_unknown(self, fact: Fact, sources: list[Step]) -> Iterator[Link]:
        """Links an unknown value to the sources whose unsettled outputs it held when it was last sent."""
        held = _find_held_texts(fact)
        unsettled = {each.new.urn: _list_unsettled_outputs(each) for each in sources}
        if not held.is_exact:  # in a text that cannot be seen, a known new value cannot be traced either
            for source in sources:
                unsettled[source.new.urn] += _list_overwritten_inputs(source)
        used = {urn: [each for each in outputs if _was_held(each, held.texts)] for urn, outputs in unsettled.items()}
        suspects = [each for each in sources if each.operation != "update" or unsettled[each.new.urn]] or sources
        if any(used.values()):
            suspects = [each for each in suspects if used[each.new.urn] or each.operation == "create"]
        for source in suspects:
            outputs = used[source.new.urn]
            only_a_number_matches = bool(outputs) and not list_texts(outputs)
            may_be_chance = only_a_number_matches and not held.is_exact and len(suspects) > 1
            is_sure = not (may_be_chance or self._may_come_back_the_same(source, outputs, fact.step))
            yield from self._link_through_outputs(source, fact.step, is_sure=is_sure)

    def _may_come_back_the_same(self, source: Step, outputs: list[Any], follower: Step) -> bool:
        """Whether the unknown outputs that the follower uses may keep their values. `outputs` are the old ones."""
        if source.operation == "create" or source.new.type == TASK_DEFINITION:
            return False
        if source.new.type in IMAGES:
            return is_same_build(source, self._facts.find(source))
        if source.new.type == CLOUD_MAP_SERVICE and source.operation == "replace" and _keeps_its_place(source):
            return True  # its ARN can come back too: hashicorp/terraform-provider-aws#46930
        if source.operation == "update" and source.new.type.startswith("aws:"):
            return not (outputs or _list_unsettled_outputs(source))
        if source.operation == "update" and _was_last_sent_after(source, follower):
            return True  # they came back the same that time
        # An output stays if it is an input that stays, or is made from a name that stays, as an ARN is.
        last_run = source.before_refresh or source.new
        kept = {name: value for name, value in source.new.inputs.items() if value == last_run.inputs.get(name)}
        names = list_texts([kept[name] for name in kept if is_a_name(name) and not is_generated(source.new, name)])
        return bool(outputs) and all(
            each in kept.values() or any_stands_in(names, list_texts(each)) for each in outputs
        )

    def _link_through_outputs(self, source: Step, follower: Step, *, is_sure: bool) -> list[Link]:
        """Links to the facts that give a resource new outputs."""
        facts = self._facts.find(source)
        if source.operation == "replace":
            replacing = [each for each in facts if each.replaces]
            return [Link(each, is_sure) for each in replacing or facts]
        if source.operation == "create":
            return list(_link_to_a_creation(source, facts, follower))
        return list(_link_to_an_update(source, facts, is_sure=is_sure))


def is_only_new(fact: Fact) -> bool:
    """Whether a fact only says that a resource is new. That is a cause only where something deployed uses it."""
    return Sign.NEW in fact.signs and not fact.signs & {Sign.VARIES, Sign.GONE}


def is_same_build(image: Step, facts: Iterable[Fact]) -> bool:
    """Whether nothing is seen to differ in what an image is built from."""
    stored = image.old.outputs if image.old else {}
    planned = image.planned_outputs or {}
    hashes = [(stored.get(name), planned[name]) for name in CONTEXT_HASHES if isinstance(planned.get(name), str)]
    if image.operation == "create" or any(old != new for old, new in hashes) or (image.deletes_old and not hashes):
        return False
    beside = _NOT_BUILT_FROM | ({"imageTag"} if image.deletes_old else set())
    return all(each.input in beside or (Sign.FORCED in each.signs and image.operation == "replace") for each in facts)


def _link_to_a_creation(source: Step, facts: list[Fact], follower: Step) -> Iterator[Link]:
    """Links to the facts of a new resource. A link is sure if that input would replace it once it is deployed."""
    is_aws = source.new.type.startswith("aws:")
    for fact in facts:
        if is_only_new(fact) and follower.operation == "create":
            continue
        if source.new.type == TASK_DEFINITION:
            yield Link(fact, is_sure=fact.replaces)
        elif not is_aws:
            yield Link(fact, is_sure=True)
        elif fact.input not in TAGS:
            # Only its next diff will say which other inputs replace it. Older CLIs do not show `replaceOnChanges`.
            is_its_name = fact.difference.address == ITSELF or is_a_name(fact.input)
            yield Link(fact, is_sure=is_its_name or Sign.FORCED in fact.signs)


def _link_to_an_update(source: Step, facts: list[Fact], *, is_sure: bool) -> Iterator[Link]:
    """Links to the facts of a resource that is updated in place."""
    is_aws = source.new.type.startswith("aws:")
    leaders = [each for each in facts if not (is_aws and each.input in TAGS)] or facts
    recurring = [each for each in leaders if each.signs & {Sign.VARIES, Sign.CLOCK, Sign.STORED}]
    for fact in leaders:
        # Of several inputs, nothing says which one AWS computes the output from.
        is_one_of_many = is_aws and fact in recurring and len(recurring) < len(leaders)
        is_beside_the_build = source.new.type in IMAGES and fact.input in _NOT_BUILT_FROM
        yield Link(fact, is_sure and not (is_one_of_many or is_beside_the_build))


def _keeps_its_place(cloud_map: Step) -> bool:
    """Whether a Cloud Map service is made again under the same name, in the same namespace."""
    if not cloud_map.before_refresh or is_generated(cloud_map.new, "name"):
        return False
    old, new = (
        (each["name"].text, each["namespaceId"].text or each["dnsConfig"]["namespaceId"].text)
        for each in (cloud_map.before_refresh, cloud_map.new)
    )
    return old == new


def _was_last_sent_after(step: Step, other: Step) -> bool:
    sent_at = (step.before_refresh or step.new).program.run_at
    other_sent_at = other.before_refresh.program.run_at if other.before_refresh else None
    return bool(sent_at and other_sent_at and sent_at > other_sent_at)


def _is_reference(fact: Fact, source: Step) -> bool:
    """Whether a whole input, such as a service's `cluster`, is the name or the ARN of a resource that is made anew."""
    is_around_ecs = about(fact.step.new.type).compared_by == "provider"
    is_whole_input = len(fact.difference.address) == 1 and isinstance(fact.difference.new, str)
    return is_around_ecs and is_whole_input and source.operation != "update"


def _is_passed_on(fact: Fact) -> bool:
    return fact.difference.address == ITSELF or is_passed_on(fact.step.new, fact.input)


def _list_edited_texts(fact: Fact) -> set[str]:
    """Lists the texts that an edit brings into an input."""
    if fact.difference.address == ITSELF or Sign.EDITED not in fact.signs:
        return set()
    return set(list_texts(fact.difference.new)).difference(list_texts(fact.difference.old))


def _list_varying_texts(fact: Fact) -> set[str]:
    """Lists the texts at a place that differs between the two previews."""
    if fact.difference.address == ITSELF and Sign.VARIES in fact.signs:
        return {fact.step.new.name, *list_offered_texts(fact.step)}  # a generated name holds the logical one
    return set(list_texts(fact.varying.new)) if fact.varying else set()


def _find_held_texts(fact: Fact) -> _Held:
    new = fact.step.new
    last_run = fact.step.before_refresh
    if not last_run:
        return _Held([], is_exact=True)
    if fact.input != TEXT:
        return _Held(list_texts(last_run.inputs.get(fact.input)), is_exact=True)
    if not (new.decoded.sent and last_run.decoded.sent):
        return _Held(list_texts(last_run.decoded.sent), is_exact=False)
    as_text = replace(new, placeholders=None)  # so that each placeholder differs from what stood in its place
    differences = compare_resources(last_run, as_text).differences
    return _Held(list_texts([each.old for each in differences if each.input == TEXT]), is_exact=True)


def _list_unsettled_outputs(step: Step) -> list[Any]:
    """Lists the old values of the outputs that are unknown now."""
    outputs = step.old.outputs if step.old else {}
    planned = step.planned_outputs
    if planned is not None:
        names = [name for name in outputs if name not in planned or not is_readable(planned[name])]
    elif step.operation == "update" and step.new.type.startswith("aws:"):  # it keeps its name and its ARN
        names = [name for name in step.reasons if name in outputs and name not in step.new.inputs]
    else:
        names = [name for name in outputs if name not in step.new.inputs]
    usable = (name for name in names if not (name.startswith("__") or is_a_label(step.new, name)))
    return [outputs[name] for name in usable if outputs[name] not in (None, "")]


def _list_overwritten_inputs(step: Step) -> list[Any]:
    """Lists the old values of the inputs that change and are passed on."""
    last = step.before_refresh.inputs if step.before_refresh else {}
    changed = (name for name, value in last.items() if isinstance(value, str) and value != step.new.inputs.get(name))
    return [last[name] for name in changed if is_passed_on(step.new, name)]


def _was_held(output: Any, texts: list[str]) -> bool:
    """Whether an output's old value stands in the texts."""
    if type(output) in (int, float):  # such as a parameter's version, alone or at the end of an ARN
        return any(text.rpartition(":")[2] == str(output).removesuffix(".0") for text in texts)
    return any_stands_in(list_texts(output), texts)

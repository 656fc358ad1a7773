"""The facts about each resource that changes. Where no model of it exists, the provider's verdict names the places."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any, cast

from ..compare.difference import Difference
from ..compare.inputs import TASK_INPUTS, as_compared
from ..ecs.shapes import Address
from ..model import SERVICE, TASK_DEFINITION, NamedAddress, Opaque, Resource, Stack
from ..model.node import child_of
from ..model.opaque import is_hidden, is_readable, is_unknown, without_defaults
from ..model.resource import name_in
from ..model.resource_types import IMAGES, about
from ..readers import Document, Step
from ..readers.states import type_in
from ..rulekit.links import last_part
from .changes import Changes
from .evidence import Live
from .last_run import add_times
from .predictions import Predictions
from .revisions import Revisions
from .second_preview import SecondPreview, differing_leaves, is_generated
from .signs import ITSELF, Fact, Sign, signs
from .task_facts import TEXT, Places, TaskFacts, examine_step, has_hashed_family, signs_of_an_edit

TAGS = ("tags", "tagsAll")
CONTEXT_HASHES = ("contextHash", "contextDigest")  # of the providers docker-build and docker
_BOOKKEEPING = ("__defaults", "__meta", "__internal", "__pulumi_raw_state_delta", "provider", "deletedWith")
_AWS_PROVIDER = "pulumi:providers:aws"
_NAME_OR_ARN = ("cluster", "iamRole")


class Facts:
    def __init__(self, document: Document, live: Live, predictions: Predictions) -> None:
        self.changes, self._stack = Changes(add_times(document, live.sent_at)), Stack(document.resources)
        self.by_task: dict[str, TaskFacts] = {}  # by URN, once they have been asked for
        self._live, self._predictions = live, predictions
        self._second = SecondPreview(self.changes, live.again)
        self._found: dict[str, list[Fact]] = {}
        self._of_providers: dict[tuple[str, NamedAddress], Fact] = {}

    def find(self, step: Step) -> list[Fact]:
        if (urn := step.new.urn) not in self._found:
            facts = [*self._of_task(step), *self._of_inputs(step), *self._of_the_engine(step)]
            if not facts and step.operation != "create":
                facts = [Fact(step, Difference(ITSELF, "", ""), signs(unseen=True), True, is_difference=False)]
            self._found[urn] = [self._link_to_the_providers_region(fact) for fact in facts]
        return self._found[urn]

    def find_revisions(self, service: Step) -> Revisions:
        return Revisions.find(service, self.changes, self._stack, is_rewritten=self._is_rewritten(service))

    def _is_rewritten(self, step: Step) -> bool:
        """No refresh changes what an image was built from."""
        return step.new.type not in IMAGES and (step.before_refresh or step.new).urn in self._live.rewritten

    def _of_task(self, step: Step) -> Iterator[Fact]:
        task = step.new
        if task.type != TASK_DEFINITION or step.operation == "update":
            return
        found = examine_step(step, self._predictions, self._second, is_rewritten=self._is_rewritten(step))
        self.by_task[task.urn] = found
        replayed = Places(task.at(address).named_address for address in self._live.replayed.get(task.urn, ()))
        for fact in found.facts:
            # What was stored is evidence from the last run. All else there may be the placeholders' doing.
            is_doubted = fact.difference.address in replayed and fact.signs & {Sign.EDITED, Sign.VARIES}
            is_hash = task.urn in self._live.replayed and Sign.HASH_OF_SPELLING in fact.signs
            yield replace(fact, signs=fact.signs | signs(replayed=is_doubted or is_hash))
        if task[TEXT].unknown or task.decoded.pending or task.urn in self._live.replayed:
            yield Fact(step, Difference((), None, Opaque.UNKNOWN), signs(unknown=True), True, is_difference=False)

    def _of_inputs(self, step: Step) -> Iterator[Fact]:
        new, last = step.new, step.before_refresh or step.new
        reported = [address for address in step.changed if address[0] not in _BOOKKEEPING]
        if not reported:  # as for a new resource. Some providers name nothing, and nor does the engine for a dependent
            names = [name for name in {**new.inputs, **last.inputs} if name not in _BOOKKEEPING]
            is_new = step.operation == "create"
            reported = [
                (name,)
                for name in names
                if is_new or any(differing_leaves(_at(last.inputs, (name,)), _at(new.inputs, (name,)), ()))
            ]
            reported = [
                each for each in reported if not (new.ignores(*each, partly=True) or is_generated(new, str(each[0])))
            ]
        facts = [
            fact for address in reported if not _is_modelled(step, str(address[0])) for fact in self._at(step, address)
        ]
        # A diff may name an output that the provider computes from the other changes.
        is_computed = {fact: _is_computed(fact) for fact in facts}
        unique = {fact.difference.address: fact for fact in facts if not is_computed[fact] or all(is_computed.values())}
        for fact in unique.values():
            if fact.input != "tagsAll":
                yield fact
            elif not _repeats_a_tag(fact):
                yield self._from_default_tags(fact) if fact.signs & {Sign.EDITED, Sign.VARIES} else fact

    def _at(self, step: Step, address: Address) -> Iterator[Fact]:
        """The provider's index into a set need not be the program's, so the whole list is what is observed."""
        whole, again = address[: len(as_compared(address))], self._second.find_step(step)
        sent, last = _at(step.new.inputs, whole), _at((step.before_refresh or step.new).inputs, whole)
        sent_again = _at(again.new.inputs, whole) if again and not is_generated(step.new, str(whole[0])) else sent
        edits = list(differing_leaves(last, sent, whole))
        varying = list(filter(self._second.is_real, differing_leaves(sent_again, sent, whole)))
        if not (varying or edits) and last != sent != sent_again:  # so the provider does count the order
            varying = list(filter(self._second.is_real, [Difference(whole, sent_again, sent)]))
        is_known_type = bool(about(step.new.type).compared_by)
        for each in varying:
            place = address if is_known_type and address != whole else cast(Address, each.address)
            yield replace(self._fact(step, place, signs(varies=True)), varying=each)
        if step.operation == "create":
            if is_unknown(sent):
                yield replace(self._fact(step, address, signs(unknown=True)), is_difference=False)
        elif is_known_type and whole != ("tagsAll",):
            yield from () if varying else [self._fact(step, address, self._signs(step, whole))]
        else:
            varies = Places(each.address for each in varying)
            places = [cast(Address, each.address) for each in edits] or ([] if varying else [address])
            yield from (self._fact(step, each, self._signs(step, each)) for each in places if each not in varies)

    def _fact(self, step: Step, address: Address, seen: frozenset[Sign]) -> Fact:
        old, name = step.old, str(address[0])
        stored = (
            {} if not old else old.outputs if about(old.type).compared_by or Sign.EDITED not in seen else old.inputs
        )
        is_task = step.new.type == TASK_DEFINITION
        replaces = name in step.replacing or (name in TASK_INPUTS.replacing if is_task else not step.replacing)
        prediction = (
            None if seen & {Sign.VARIES, Sign.CLOCK} or is_task else self._predictions.explain_input(step.new, name)
        )
        difference = Difference(address, _at(stored, address), _at(step.new.inputs, address))
        return Fact(step, difference, seen, replaces, prediction=prediction)

    def _signs(self, step: Step, address: Address) -> frozenset[Sign]:
        new, old, last_run = step.new, step.old or step.new, step.before_refresh or step.new
        sent, last = _at(new.inputs, address), _at(last_run.inputs, address)
        stored, stored_before = _at(old.outputs, address), _at(last_run.outputs, address)
        if new.type in IMAGES and address[-1] in CONTEXT_HASHES:
            return self._of_a_build_context(step, address)
        seen = signs(hidden=is_hidden([sent, last]), unknown=is_unknown(sent), rewritten=self._is_rewritten(step))
        if new.type == SERVICE and address == ("taskDefinition",):
            seen |= _of_revisions(self.find_revisions(step))
        if sent != last:
            is_respelt = address[0] in _NAME_OR_ARN and last_part(str(sent)) == last_part(str(last))
            edit = signs_of_an_edit(last, sent, step, previewed_twice=bool(self._second.find_step(step)))
            # An import reads a service's revision as `family:1`, and `pulumi import` need not mark the state.
            looks_imported = step.was_imported or (str(sent).startswith("arn:") and last == last_part(str(sent)))
            return seen | edit | signs(respelt=is_respelt, default=looks_imported and Sign.RESPELT in seen)
        if stored != stored_before:
            return seen | signs(hidden=is_hidden(stored), refreshed=not is_hidden(stored))
        was_ignored = last_run.ignores(*address) and not new.ignores(*address)
        if new.type.startswith("aws:") and (step.was_imported or was_ignored or (sent, stored) == (None, None)):
            return (seen - {Sign.REWRITTEN}) | signs(default=True)
        has_same_provider = new.program.provider == last_run.program.provider and not step.provider_is_upgraded
        is_stored = bool(about(new.type).compared_by) or (new.type.startswith("aws:") and sent not in (None, stored))
        return seen | signs(stored=is_stored and has_same_provider)

    def _of_a_build_context(self, step: Step, address: Address) -> frozenset[Sign]:
        first, second = (_at(each and each.planned_outputs, address) for each in (step, self._second.find_step(step)))
        return signs(context=True, varies=first and second and is_readable([first, second]) and first != second)

    def _of_the_engine(self, step: Step) -> Iterator[Fact]:
        """The reasons that are no input."""
        new, again, steps = step.new, self._second.find_step(step), self.changes.steps

        def fact(name: str, seen: frozenset[Sign], *leaders: Step, value: object = Opaque.HIDDEN) -> Fact:
            return Fact(step, Difference((name,), Opaque.HIDDEN, value), seen, True, tied_to=leaders)

        if step.operation == "create":
            is_lost = self._live.refresh_deleted_something and not new.is_ecs
            seen = signs(new=True, gone=step.is_gone, varies=self._second.is_whole and not again, rewritten=is_lost)
            yield Fact(step, Difference(ITSELF, None, new.name), seen, True)
        owners = [steps[urn] for urn in new.program.replaced_with if urn in steps and steps[urn].operation == "replace"]
        trigger = new.program.replacement_trigger
        varies = again and self._second.is_real(Difference((), again.new.program.replacement_trigger, trigger))
        if step.forced_by == "replacementTrigger" or (step.operation == "create" and varies):
            seen = signs(forced=True, edited=True, varies=varies, unknown=is_unknown(trigger))
            yield fact("replacementTrigger", seen, value=Opaque.UNKNOWN if is_unknown(trigger) else Opaque.HIDDEN)
        elif step.forced_by:
            yield fact(step.forced_by, signs(forced=True), *(owners if step.forced_by.endswith("With") else ()))
        elif step.deletes_first and not step.changed:  # because a resource that it depends on is deleted first
            sources = {name: self.changes.sources(step, name) for name in new.program.dependencies}
            for name, candidates in (sources | {"deletedWith": owners}).items():
                if deleted := [each for each in candidates if each.deletes_first]:
                    yield fact(name, signs(forced=True), *deleted)
        if "provider" in step.reasons:
            if provider := steps.get(new.program.provider):
                yield fact("provider", signs(forced=True), provider)
            else:
                names = (name_in(each.program.provider) for each in (step.old or new, new))
                root = self._of_provider(step, Difference(("version",), *names), signs(edited=True))  # type: ignore[arg-type]
                yield replace(fact("provider", signs(forced=True)), copies=root)
        if step.operation == "update" and new.type == SERVICE and "taskDefinition" in step.reasons:
            revisions = self.find_revisions(step)  # a bare family takes the latest revision
            if tasks := [
                each for each in revisions.tasks if revisions.bare_family and each.operation in ("create", "replace")
            ]:
                yield replace(fact("taskDefinition", signs(unknown=True), *tasks), is_difference=False)

    def _link_to_the_providers_region(self, fact: Fact) -> Fact:
        """Makes a change of `region` follow the provider's. Since version 7 it is copied into each resource."""
        if fact.difference.address != ("region",) or not fact.step.new.type.startswith("aws:"):
            return fact
        provider = self.changes.steps.get(fact.step.new.program.provider)
        if (
            not provider
            or provider.new.type != _AWS_PROVIDER
            or provider.new.inputs.get("region") != fact.difference.new
        ):
            return fact
        return replace(fact, copies=next((each for each in self.find(provider) if each.input == "region"), None))

    def _from_default_tags(self, fact: Fact) -> Fact:
        setting = replace(fact.difference, address=("defaultTags", "tags", *fact.difference.address[1:]))
        return replace(fact, copies=self._of_provider(fact.step, setting, fact.signs - {Sign.REWRITTEN}))

    def _of_provider(self, step: Step, difference: Difference, seen: frozenset[Sign]) -> Fact:
        """A preview leaves a default provider out, so its change is taken from a resource that shows it."""
        urn = step.new.program.provider
        secrets = frozenset({difference.address[:2]} if step.new.holds_secret("tagsAll") else ())
        provider = self.changes.steps.get(urn) or Step(
            "update", Resource(type_in(urn), name_in(urn), urn, {}), None, None, ()
        )
        provider = replace(provider, new=replace(provider.new, secrets=provider.new.secrets | cast(Any, secrets)))
        return self._of_providers.setdefault((urn, difference.address), Fact(provider, difference, seen))


def _is_modelled(step: Step, name: str) -> bool:
    """The model compares a task definition's immutable inputs, where it can read them."""
    if step.new.type != TASK_DEFINITION or step.operation == "update":
        return False
    if name == TEXT or (name == "family" and has_hashed_family(step)):
        return True
    return name in TASK_INPUTS.replacing and not is_unknown(step.new.inputs.get(name))


def _is_computed(fact: Fact) -> bool:
    step, name = fact.step, fact.input
    if any(name in each.inputs for each in (step.new, step.before_refresh or step.new)) or Sign.CONTEXT in fact.signs:
        return False
    return not about(step.new.type).compared_by or is_unknown((step.planned_outputs or {}).get(name))


def _repeats_a_tag(fact: Fact) -> bool:
    step, (_, *key) = fact.step, fact.difference.address
    if not key:
        return step.operation == "create" or "tags" in step.reasons
    states = (values for each in filter(None, (step.new, step.old)) for values in (each.inputs, each.outputs))
    is_reported = step.operation == "create" or not {("tags",), ("tags", *key)}.isdisjoint(step.changed)
    return is_reported and any(_at(values, ("tags", str(key[0]))) is not None for values in states)


def _of_revisions(revisions: Revisions) -> frozenset[Sign]:
    is_same_family = revisions.running is not None and revisions.bare_family == revisions.running.family
    return signs(
        normalised=is_same_family,
        respelt=revisions.planned and revisions.stays,
        later_revision=revisions.runs_a_later_one and revisions.planned == revisions.registered,
        older_revision=revisions.runs_an_older_one and revisions.planned == revisions.given,
    )


def _at(values: Any, address: Address) -> Any:
    def child(value: Any, step: str | int) -> Any:
        return value if isinstance(value, Opaque) else child_of(value, step)

    return without_defaults(reduce(child, address, values))

"""Finds the facts about each resource that changes.

`task_facts` compares a task definition's immutable inputs with a model of the provider. For everything else, the
provider's verdict in the preview names the places that differ.
"""

from collections.abc import Iterator
from dataclasses import replace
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
from .second_preview import SecondPreview, find_differing_leaves, is_generated
from .signs import ITSELF, Fact, Sign, select_signs
from .task_facts import TEXT, Places, TaskFacts, examine_step, has_hashed_family, observe_edit

TAGS = ("tags", "tagsAll")
CONTEXT_HASHES = ("contextHash", "contextDigest")  # of the providers docker-build and docker
_BOOKKEEPING = ("__defaults", "__meta", "__internal", "__pulumi_raw_state_delta", "provider", "deletedWith")
_AWS_PROVIDER = "pulumi:providers:aws"
_NAME_OR_ARN = ("cluster", "iamRole")
_FORCED = frozenset({Sign.FORCED})
_UNKNOWN = frozenset({Sign.UNKNOWN})


class Facts:
    """The facts of one preview. Those of a resource are found when they are first asked for."""

    def __init__(self, document: Document, live: Live, predictions: Predictions) -> None:
        self.changes = Changes(add_times(document, live.sent_at))
        self.by_task: dict[str, TaskFacts] = {}  # by URN, once they have been asked for
        self._stack = Stack(document.resources)
        self._live = live
        self._predictions = predictions
        self._second = SecondPreview(self.changes, live.again)
        self._found: dict[str, list[Fact]] = {}
        self._provider_facts: dict[tuple[str, NamedAddress], Fact] = {}

    def find(self, step: Step) -> list[Fact]:
        """Finds all facts about one step. A change in which nothing is seen to differ gets one that says so."""
        urn = step.new.urn
        if urn not in self._found:
            facts = [*self._find_in_task(step), *self._find_in_inputs(step), *self._find_beside_inputs(step)]
            if not facts and step.operation != "create":
                unseen = frozenset({Sign.UNSEEN})
                facts = [Fact(step, Difference(ITSELF, "", ""), unseen, replaces=True, is_difference=False)]
            self._found[urn] = [self._link_to_the_providers_region(fact) for fact in facts]
        return self._found[urn]

    def find_revisions(self, service: Step) -> Revisions:
        return Revisions.find(service, self.changes, self._stack, is_rewritten=self._is_rewritten(service))

    def _is_rewritten(self, step: Step) -> bool:
        """Whether a saved refresh has overwritten what was last sent. None changes what an image was built from."""
        return step.new.type not in IMAGES and (step.before_refresh or step.new).urn in self._live.rewritten

    def _find_in_task(self, step: Step) -> Iterator[Fact]:
        """Finds the facts about a task definition's immutable inputs."""
        task = step.new
        if task.type != TASK_DEFINITION or step.operation == "update":
            return
        found = examine_step(step, self._predictions, self._second, is_rewritten=self._is_rewritten(step))
        self.by_task[task.urn] = found
        is_replayed = task.urn in self._live.replayed
        replayed = Places(task.at(address).named_address for address in self._live.replayed.get(task.urn, ()))
        for fact in found.facts:
            # What was stored is evidence from the last run. All else in a replay may be the placeholders' doing.
            is_doubted = fact.difference.address in replayed and fact.signs & {Sign.EDITED, Sign.VARIES}
            is_hash = is_replayed and Sign.HASH_OF_SPELLING in fact.signs
            yield replace(fact, signs=fact.signs | select_signs({Sign.REPLAYED: is_doubted or is_hash}))
        if task[TEXT].unknown or task.decoded.pending or is_replayed:
            yield Fact(step, Difference((), None, Opaque.UNKNOWN), _UNKNOWN, replaces=True, is_difference=False)

    def _find_in_inputs(self, step: Step) -> Iterator[Fact]:
        """Finds the facts about the inputs that no model compares."""
        addresses = [each for each in _list_changed_places(step) if not _is_modelled(step, str(each[0]))]
        facts = [fact for address in addresses for fact in self._find_at(step, address)]
        # A diff may name an output that the provider computes from the other changes.
        facts = [fact for fact in facts if not _is_computed(fact)] or facts
        unique = {fact.difference.address: fact for fact in facts}
        for fact in unique.values():
            if fact.input != "tagsAll":
                yield fact
            elif not _repeats_a_tag(fact):
                yield self._link_to_default_tags(fact) if fact.signs & {Sign.EDITED, Sign.VARIES} else fact

    def _find_at(self, step: Step, address: Address) -> Iterator[Fact]:
        """Finds the facts at one place that the provider names."""
        # The provider's index into a set need not be the program's, so the whole list is what is observed.
        whole = address[: len(as_compared(address))]
        sent = _value_at(step.new.inputs, whole)
        last = _value_at((step.before_refresh or step.new).inputs, whole)
        edits = list(find_differing_leaves(last, sent, whole))
        varying = self._find_varying(step, whole, has_only_a_new_order=not edits and last != sent)
        is_known_type = bool(about(step.new.type).compared_by)
        for each in varying:
            place = address if is_known_type and address != whole else cast(Address, each.address)
            yield replace(self._make_fact(step, place, frozenset({Sign.VARIES})), varying=each)
        if step.operation == "create":
            if is_unknown(sent):
                yield replace(self._make_fact(step, address, _UNKNOWN), is_difference=False)
        elif is_known_type and whole != ("tagsAll",):
            if not varying:
                yield self._make_fact(step, address, self._observe(step, whole))
        elif edits:
            varying_places = Places(each.address for each in varying)
            for place in (cast(Address, each.address) for each in edits):
                if place not in varying_places:
                    yield self._make_fact(step, place, self._observe(step, place))
        elif not varying:
            yield self._make_fact(step, address, self._observe(step, address))

    def _find_varying(self, step: Step, address: Address, *, has_only_a_new_order: bool) -> list[Difference]:
        """Finds what differs between the two previews, at or below one place."""
        again = self._second.find_step(step)
        if not again or is_generated(step.new, str(address[0])):
            return []
        sent = _value_at(step.new.inputs, address)
        sent_again = _value_at(again.new.inputs, address)
        varying = list(filter(self._second.is_real, find_differing_leaves(sent_again, sent, address)))
        if not varying and has_only_a_new_order and sent != sent_again:
            # The provider reports a change where only the order differs, so here the order counts.
            return list(filter(self._second.is_real, [Difference(address, sent_again, sent)]))
        return varying

    def _make_fact(self, step: Step, address: Address, signs: frozenset[Sign]) -> Fact:
        name = str(address[0])
        is_task = step.new.type == TASK_DEFINITION
        stored: Any = {}
        if step.old:
            is_edit_outside_ecs = Sign.EDITED in signs and not about(step.old.type).compared_by
            stored = step.old.inputs if is_edit_outside_ecs else step.old.outputs
        # Where the preview does not say which inputs force a replacement, any may.
        replaces = name in step.replacing or (name in TASK_INPUTS.replacing if is_task else not step.replacing)
        prediction = None
        if not is_task and not signs & {Sign.VARIES, Sign.CLOCK}:
            prediction = self._predictions.explain_input(step.new, name)
        difference = Difference(address, _value_at(stored, address), _value_at(step.new.inputs, address))
        return Fact(step, difference, signs, replaces=replaces, prediction=prediction)

    def _observe(self, step: Step, address: Address) -> frozenset[Sign]:
        """Collects the signs at one place, from what is sent, what was last sent and what is stored."""
        new = step.new
        if new.type in IMAGES and address[-1] in CONTEXT_HASHES:
            return self._observe_build_context(step, address)
        sent = _value_at(new.inputs, address)
        last = _value_at((step.before_refresh or new).inputs, address)
        signs = select_signs(
            {
                Sign.HIDDEN: is_hidden([sent, last]),
                Sign.UNKNOWN: is_unknown(sent),
                Sign.REWRITTEN: self._is_rewritten(step),
            }
        )
        if new.type == SERVICE and address == ("taskDefinition",):
            signs |= _observe_revisions(self.find_revisions(step))
        if sent == last:
            return _observe_unedited(step, address, signs)
        is_respelt = address[0] in _NAME_OR_ARN and last_part(str(sent)) == last_part(str(last))
        # An import reads a service's revision as `family:1`, and `pulumi import` need not mark the state.
        looks_imported = step.was_imported or (str(sent).startswith("arn:") and last == last_part(str(sent)))
        spelling = select_signs({Sign.RESPELT: is_respelt, Sign.DEFAULT: looks_imported and Sign.RESPELT in signs})
        return signs | spelling | observe_edit(last, sent, step, previewed_twice=bool(self._second.find_step(step)))

    def _observe_build_context(self, step: Step, address: Address) -> frozenset[Sign]:
        """Compares the context's hash in the plans of the two previews."""
        again = self._second.find_step(step)
        first = _value_at(step.planned_outputs, address)
        second = _value_at(again.planned_outputs, address) if again else None
        varies = first and second and is_readable([first, second]) and first != second
        return select_signs({Sign.CONTEXT: True, Sign.VARIES: varies})

    def _find_beside_inputs(self, step: Step) -> Iterator[Fact]:
        """Finds the reasons that are no input: the resource is new, or an option or another resource changes it."""
        if step.operation == "create":
            yield self._describe_creation(step)
        yield from self._find_forcing_options(step)
        if "provider" in step.reasons:
            yield self._describe_new_provider(step)
        if step.operation == "update" and step.new.type == SERVICE and "taskDefinition" in step.reasons:
            revisions = self.find_revisions(step)
            new_revisions = [each for each in revisions.tasks if each.operation in ("create", "replace")]
            if revisions.bare_family and new_revisions:  # a bare family takes the latest revision
                yield replace(_make_reason(step, "taskDefinition", _UNKNOWN, *new_revisions), is_difference=False)

    def _describe_creation(self, step: Step) -> Fact:
        signs = select_signs(
            {
                Sign.NEW: True,
                Sign.GONE: step.is_gone,
                Sign.VARIES: self._second.is_whole and not self._second.find_step(step),
                Sign.REWRITTEN: self._live.refresh_deleted_something and not step.new.is_ecs,
            }
        )
        return Fact(step, Difference(ITSELF, None, step.new.name), signs, replaces=True)

    def _find_forcing_options(self, step: Step) -> Iterator[Fact]:
        """Finds why the engine changes a resource, whatever its provider says."""
        program = step.new.program
        tied_to = (self.changes.steps.get(urn) for urn in program.replaced_with)
        owners = [each for each in tied_to if each and each.operation == "replace"]
        trigger = program.replacement_trigger
        again = self._second.find_step(step)
        varies = again and self._second.is_real(Difference((), again.new.program.replacement_trigger, trigger))
        if step.forced_by == "replacementTrigger" or (step.operation == "create" and varies):
            signs = _FORCED | select_signs({Sign.EDITED: True, Sign.VARIES: varies, Sign.UNKNOWN: is_unknown(trigger)})
            value = Opaque.UNKNOWN if is_unknown(trigger) else Opaque.HIDDEN
            yield _make_reason(step, "replacementTrigger", signs, value=value)
        elif step.forced_by in ("replaceWith", "deletedWith"):
            yield _make_reason(step, step.forced_by, _FORCED, *owners)
        elif step.forced_by:
            yield _make_reason(step, step.forced_by, _FORCED)
        elif step.deletes_first and not step.changed:  # because a resource that it depends on is deleted first
            sources = {name: self.changes.find_sources(step, name) for name in program.dependencies}
            for name, candidates in (sources | {"deletedWith": owners}).items():
                if deleted := [each for each in candidates if each.deletes_first]:
                    yield _make_reason(step, name, _FORCED, *deleted)

    def _describe_new_provider(self, step: Step) -> Fact:
        """Ties a resource to its provider's step. A default provider has none, and its name holds its version."""
        if provider := self.changes.steps.get(step.new.program.provider):
            return _make_reason(step, "provider", _FORCED, provider)
        old_name = name_in((step.old or step.new).program.provider)
        version = Difference(("version",), old_name, name_in(step.new.program.provider))
        root = self._infer_provider_fact(step, version, frozenset({Sign.EDITED}))
        return replace(_make_reason(step, "provider", _FORCED), copies=root)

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

    def _link_to_default_tags(self, fact: Fact) -> Fact:
        """Makes a change of `tagsAll` follow the provider's `defaultTags`."""
        setting = replace(fact.difference, address=("defaultTags", "tags", *fact.difference.address[1:]))
        return replace(fact, copies=self._infer_provider_fact(fact.step, setting, fact.signs - {Sign.REWRITTEN}))

    def _infer_provider_fact(self, step: Step, difference: Difference, signs: frozenset[Sign]) -> Fact:
        """Makes the one fact about a provider's setting, from a resource that shows its change.

        That is needed because a preview leaves a default provider out.
        """
        urn = step.new.program.provider
        provider = self.changes.steps.get(urn)
        if not provider:
            provider = Step("update", Resource(type_in(urn), name_in(urn), urn, {}), None, None, ())
        if step.new.holds_secret("tagsAll"):
            secrets = provider.new.secrets | {cast(Any, difference.address[:2])}
            provider = replace(provider, new=replace(provider.new, secrets=secrets))
        return self._provider_facts.setdefault((urn, difference.address), Fact(provider, difference, signs))


def _make_reason(step: Step, name: str, signs: frozenset[Sign], *tied_to: Step, value: object = Opaque.HIDDEN) -> Fact:
    """Makes a fact about a reason that has no value to show, such as an option of the engine."""
    return Fact(step, Difference((name,), Opaque.HIDDEN, value), signs, replaces=True, tied_to=tied_to)


def _list_changed_places(step: Step) -> list[Address]:
    """Lists the places that the provider names, or else the inputs that differ from the last run.

    Some providers name nothing, and nothing is named for a new resource or for a dependent that the engine replaces.
    """
    if reported := [address for address in step.changed if address[0] not in _BOOKKEEPING]:
        return reported
    new = step.new
    last = (step.before_refresh or new).inputs
    places: list[Address] = []
    for name in {**new.inputs, **last}:
        if name in _BOOKKEEPING or new.ignores(name, partly=True) or is_generated(new, name):
            continue
        edits = find_differing_leaves(_value_at(last, (name,)), _value_at(new.inputs, (name,)), ())
        if step.operation == "create" or any(edits):
            places.append((name,))
    return places


def _observe_unedited(step: Step, address: Address, signs: frozenset[Sign]) -> frozenset[Sign]:
    """Adds the signs of a place where the provider finds a change, although the program sends what it sent before."""
    new = step.new
    last_run = step.before_refresh or new
    sent = _value_at(new.inputs, address)
    stored = _value_at((step.old or new).outputs, address)
    if stored != _value_at(last_run.outputs, address):
        return signs | {Sign.HIDDEN if is_hidden(stored) else Sign.REFRESHED}
    is_aws = new.type.startswith("aws:")
    was_ignored = last_run.ignores(*address) and not new.ignores(*address)
    if is_aws and (step.was_imported or was_ignored or (sent, stored) == (None, None)):
        return (signs - {Sign.REWRITTEN}) | {Sign.DEFAULT}
    has_same_provider = new.program.provider == last_run.program.provider and not step.provider_is_upgraded
    is_stored = bool(about(new.type).compared_by) or (is_aws and sent not in (None, stored))
    return signs | select_signs({Sign.STORED: is_stored and has_same_provider})


def _observe_revisions(revisions: Revisions) -> frozenset[Sign]:
    """Collects the signs at a service's `taskDefinition`."""
    return select_signs(
        {
            Sign.NORMALISED: revisions.running and revisions.bare_family == revisions.running.family,
            Sign.RESPELT: revisions.planned and revisions.stays,
            Sign.LATER_REVISION: revisions.runs_a_later_one and revisions.planned == revisions.registered,
            Sign.OLDER_REVISION: revisions.runs_an_older_one and revisions.planned == revisions.given,
        }
    )


def _is_modelled(step: Step, name: str) -> bool:
    """Whether the model compares this input. It takes a task definition's immutable ones, where it can read them."""
    if step.new.type != TASK_DEFINITION or step.operation == "update":
        return False
    if name == TEXT or (name == "family" and has_hashed_family(step)):
        return True
    return name in TASK_INPUTS.replacing and not is_unknown(step.new.inputs.get(name))


def _is_computed(fact: Fact) -> bool:
    """Whether the fact is about an output that the provider computes, such as a parameter's `version`."""
    step = fact.step
    is_an_input = fact.input in step.new.inputs or fact.input in (step.before_refresh or step.new).inputs
    if is_an_input or Sign.CONTEXT in fact.signs:
        return False
    return not about(step.new.type).compared_by or is_unknown((step.planned_outputs or {}).get(fact.input))


def _repeats_a_tag(fact: Fact) -> bool:
    """Whether a change of `tagsAll` only repeats one of the resource's own `tags`."""
    step = fact.step
    key = fact.difference.address[1:]
    if not key:
        return step.operation == "create" or "tags" in step.reasons
    is_reported = step.operation == "create" or ("tags",) in step.changed or ("tags", *key) in step.changed
    states = (values for each in (step.new, step.old) if each for values in (each.inputs, each.outputs))
    return is_reported and any(_value_at(values, ("tags", str(key[0]))) is not None for values in states)


def _value_at(values: Any, address: Address) -> Any:
    """The value at an address. All that lies below a secret or an unknown value is secret or unknown too."""
    for step in address:
        if not isinstance(values, Opaque):
            values = child_of(values, step)
    return without_defaults(values)

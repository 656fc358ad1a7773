"""Finds the facts about a task definition's containers and its other immutable inputs, with a model of the provider."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..compare.difference import Comparison, Difference, enclosing
from ..compare.resources import as_stored, compare_resources, why_unreadable
from ..ecs.task_fields import UNITS, read_size
from ..model import NamedAddress, Opaque, Resource
from ..readers import Step
from ..rulekit.clock import is_calendar, is_clock
from ..rules import changing_values
from .predictions import Predictions
from .revisions import holds_a_tracked_text, read_own_revision, strip_hash
from .second_preview import SecondPreview
from .signs import Fact, Sign, select_signs

TEXT = "containerDefinitions"


@dataclass(frozen=True)
class TaskFacts:
    """The facts about one task definition, and the comparison that they come from."""

    facts: list[Fact] = field(default_factory=list)
    comparison: Comparison = field(default_factory=Comparison)
    is_compared: bool = False  # whether containers were compared, whatever else could not be


class Places:
    """Tells whether an address lies at, above or below one of these. Repeats of one name are one place."""

    def __init__(self, addresses: Iterable[NamedAddress]) -> None:
        self._own = {enclosing(address)[0] for address in addresses}
        self._above = {above for address in self._own for above in enclosing(address)}

    def __contains__(self, address: NamedAddress) -> bool:
        is_all_text = () in self._own and Difference(address, None, None).input == TEXT
        return is_all_text or enclosing(address)[0] in self._above or not self._own.isdisjoint(enclosing(address))


def observe_edit(old: object, new: object, step: Step, *, previewed_twice: bool) -> frozenset[Sign]:
    """Collects the signs of a value that differs from what was last sent, but not between two previews."""
    last_run = (step.before_refresh or step.new).program.run_at
    this_run = step.new.program.run_at
    return select_signs(
        {
            Sign.EDITED: True,
            Sign.STEADY: previewed_twice,
            # A time that stands still between two previews may be a commit's, so it must then match both runs.
            Sign.CLOCK: is_clock(old, new, last_run, this_run, both=previewed_twice),
            Sign.CALENDAR: is_calendar(old, new, last_run, this_run),
        }
    )


def compare_two_files(step: Step, predictions: Predictions) -> TaskFacts:
    return _compare(step, step.old or step.new, step.new, predictions, frozenset({Sign.TWO_FILES}))


def examine_export(step: Step, predictions: Predictions) -> TaskFacts:
    """Compares what was sent with what ECS stored, and finds the values that hold the time of that deployment."""
    found = _compare(step, step.old or step.new, step.new, predictions, frozenset({Sign.STORED}))
    facts = list(map(_mark_if_tracked, found.facts))
    if not step.new.ignores(TEXT):
        for node in changing_values.clocks(step.new):
            place = Difference(node.named_address, node.value, node.value)
            facts.append(Fact(step, place, frozenset({Sign.CLOCK}), replaces=True))
    return replace(found, facts=facts)


def examine_step(step: Step, predictions: Predictions, second: SecondPreview, *, is_rewritten: bool) -> TaskFacts:
    """Finds the facts about a task definition in a preview. Where a value varies, that is the only fact there."""
    again = second.find_step(step)
    varying = _find_varying(step.new, again.new, second) if again else []
    found = _examine_replacement(step, predictions, previewed_twice=bool(again), is_rewritten=is_rewritten)
    from_stored = {each.difference.address: each.difference for each in found.facts}
    facts = [
        Fact(step, from_stored.get(each.address, each), frozenset({Sign.VARIES}), replaces=True, varying=each)
        for each in varying
    ]
    varying_places = Places(each.address for each in varying)
    facts += (each for each in found.facts if each.difference.address not in varying_places)
    if has_hashed_family(step):
        facts = _explain_hashed_family(facts, found, step, second)
    return replace(found, facts=facts)


def has_hashed_family(step: Step) -> bool:
    """Whether awsx makes `family` from a hash of the containers' text, as it does by default."""
    tasks = filter(None, (step.before_refresh, step.new))
    stems = {strip_hash(task["family"].text) for task in tasks if not (task["family"].unknown and task[TEXT].unknown)}
    return "awsx:" in step.new.urn and None not in stems and len(stems) <= 1


def hides_tracked_text(step: Step) -> bool:
    """Whether the refresh found another deployer's revision, whose text is secret."""
    stored = step.old.outputs.get(TEXT) if step.old else None
    stored_before = step.before_refresh.outputs.get(TEXT) if step.before_refresh else None
    # Secrets are filled in from an export, which holds the revision from before the refresh.
    is_secret = stored is Opaque.HIDDEN or (step.new.holds_secret(TEXT) and stored == stored_before)
    return is_secret and read_own_revision(step.old) != read_own_revision(step.before_refresh)


def list_pending_places(found: TaskFacts, step: Step) -> Iterator[NamedAddress]:
    """Lists the places that only `pulumi up` can compare. A hashed `family` is one, unless the text surely differs."""
    yield from found.comparison.pending
    if found.comparison.pending and has_hashed_family(step) and not any(each.input == TEXT for each in found.facts):
        yield ("family",)


def _compare(step: Step, old: Resource, new: Resource, predictions: Predictions, signs: frozenset[Sign]) -> TaskFacts:
    """Makes a fact of each difference, with the nearest prediction at or above its place."""
    comparison = compare_resources(old, new)
    predicted = predictions.explain_task(new) if comparison.differences else {}
    facts = []
    for difference in comparison.differences:
        nearest = next((predicted[each] for each in enclosing(difference.address) if each in predicted), None)
        facts.append(Fact(step, difference, signs, replaces=True, prediction=nearest))
    return TaskFacts(facts, comparison, is_compared=not (why_unreadable(old) or why_unreadable(new)))


def _examine_replacement(
    step: Step, predictions: Predictions, *, previewed_twice: bool, is_rewritten: bool
) -> TaskFacts:
    """Compares what is sent with what is stored, and observes for each difference which side has moved."""
    sent = step.new
    last_run = step.before_refresh
    if step.operation != "replace" or not (step.old and last_run):
        return TaskFacts()
    is_old_text = isinstance(sent[TEXT].value, Opaque) and not why_unreadable(last_run)
    if is_old_text:
        sent = replace(sent, inputs={**sent.inputs, TEXT: last_run[TEXT].value})
    last_sent = replace(last_run, provider_version=sent.provider_version)
    edits = {each.address: each for each in compare_resources(last_sent, sent).differences}
    edited_places = Places(edits)
    differed_before_refresh = {each.address for each in compare_resources(as_stored(last_run), sent).differences}
    is_text_lost = holds_a_tracked_text(step) and (is_rewritten or _lost_its_defaults(step))

    def observe(fact: Fact) -> Fact:
        address = fact.difference.address
        if edit := edits.get(address):
            signs = observe_edit(edit.old, edit.new, step, previewed_twice=previewed_twice)
        elif address in edited_places:
            signs = select_signs({Sign.EDITED: True, Sign.STEADY: previewed_twice})
        else:
            origin = Sign.STORED if address in differed_before_refresh else Sign.REFRESHED
            signs = select_signs({origin: True, Sign.OLD_TEXT: is_old_text and fact.input == TEXT})
        if fact.input == TEXT:  # without `trackLatest`, a refresh keeps the text that was sent
            is_lost = is_text_lost
        else:  # a revision never changes, so a refresh rewrites only what ECS rewrote
            is_lost = is_rewritten and (fact.prediction is not None or sent["trackLatest"].value is True)
        signs |= select_signs({Sign.REWRITTEN: is_lost, Sign.NORMALISED: _is_same_size(fact.difference)})
        return _mark_if_tracked(replace(fact, signs=signs))

    found = _compare(step, as_stored(step.old), sent, predictions, frozenset())
    facts = list(map(observe, found.facts))
    if hides_tracked_text(step) and TEXT in step.reasons:
        whole = Difference((), Opaque.HIDDEN, Opaque.HIDDEN)
        facts.append(Fact(step, whole, frozenset({Sign.REFRESHED, Sign.TRACKED}), replaces=True))
    return replace(found, facts=facts)


def _lost_its_defaults(step: Step) -> bool:
    """Whether the state shows a saved refresh by itself: the bridge then drops `__defaults` from the inputs."""
    return "__defaults" in step.new.inputs and "__defaults" not in (step.before_refresh or step.new).inputs


def _mark_if_tracked(fact: Fact) -> Fact:
    """Marks a difference that no edit and no policy explains, if `trackLatest` may have read another revision."""
    is_tracked = fact.step.new["trackLatest"].value is True and not fact.prediction and Sign.EDITED not in fact.signs
    return replace(fact, signs=fact.signs | select_signs({Sign.TRACKED: is_tracked}))


def _is_same_size(difference: Difference) -> bool:
    """Whether ECS stored the plain number for a size that is sent with a unit, such as `0.25 vCPU`."""
    if difference.input not in UNITS:
        return False
    stored = read_size(difference.input, difference.old)
    sent = read_size(difference.input, difference.new)
    return bool(stored and sent and sent.has_unit and not stored.has_unit and stored.amount == sent.amount)


def _find_varying(first: Resource, second: Resource, preview: SecondPreview) -> list[Difference]:
    """Finds what differs between the two previews of a task definition."""
    if first.inputs == second.inputs:
        return []
    # A placeholder is the same text in both, so what stands beside it can be compared.
    comparison = compare_resources(replace(second, placeholders=None), replace(first, placeholders=None))
    return list(filter(preview.is_real, comparison.differences))


def _explain_hashed_family(facts: list[Fact], found: TaskFacts, step: Step, second: SecondPreview) -> list[Fact]:
    """Drops the fact about awsx's hashed `family` if another fact explains it, and else says why the hash changes.

    The hash changes even where the provider forgives all that differs in the text.
    """
    family = next((each for each in facts if each.input == "family"), None)
    others = [each for each in facts if each.input != "family"]
    if not family:
        return others
    in_the_text = [each for each in others if each.input == TEXT]
    if _text_varies(step, second):
        if any(Sign.VARIES in each.signs for each in in_the_text):
            return others
        return [*others, replace(family, signs=frozenset({Sign.VARIES, Sign.HASH_OF_SPELLING}), varying=None)]
    last_run = step.before_refresh
    if not last_run:
        return others
    if not found.is_compared or last_run[TEXT].value == step.new[TEXT].value:
        return others if Sign.VARIES in family.signs else facts
    if found.comparison.pending or any(Sign.STORED not in each.signs for each in in_the_text):
        return others
    is_fix = any(each.input == TEXT for each in compare_resources(last_run, step.new).differences)
    reason = Sign.HASH_OF_FIX if is_fix else Sign.HASH_OF_SPELLING
    return [*others, replace(family, signs=frozenset({Sign.EDITED, reason}))]


def _text_varies(step: Step, second: SecondPreview) -> bool:
    """Whether the containers' text differs between the two previews at all, if only in its order or spelling."""
    again = second.find_step(step)
    if not again:
        return False
    texts = Difference((), again.new.inputs.get(TEXT), step.new.inputs.get(TEXT))
    return texts.old != texts.new and second.is_real(texts)

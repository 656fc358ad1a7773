"""The facts about a task definition's containers and its other immutable inputs, from a model of the provider."""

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
from .revisions import holds_a_tracked_text, revision_of, stem_of
from .second_preview import SecondPreview
from .signs import Fact, Sign, signs

TEXT = "containerDefinitions"


@dataclass(frozen=True)
class TaskFacts:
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


def signs_of_an_edit(old: object, new: object, step: Step, *, previewed_twice: bool) -> frozenset[Sign]:
    """A time that stands still between two previews may be a commit's. It is a clock only if it matches both runs."""
    runs = (step.before_refresh or step.new).program.run_at, step.new.program.run_at
    clock = is_clock(old, new, *runs, both=previewed_twice)
    return signs(edited=True, steady=previewed_twice, clock=clock, calendar=is_calendar(old, new, *runs))


def compare_two_files(step: Step, predictions: Predictions) -> TaskFacts:
    return _compared(step, step.old or step.new, step.new, predictions, signs(two_files=True))


def examine_export(step: Step, predictions: Predictions) -> TaskFacts:
    """It shows no change, but a clock leaves the time at which the task was deployed."""
    found = _compared(step, step.old or step.new, step.new, predictions, signs(stored=True))
    clocks = () if step.new.ignores(TEXT) else changing_values.clocks(step.new)
    times = (Difference(node.named_address, node.value, node.value) for node in clocks)
    facts = [*map(_with_tracking, found.facts), *(Fact(step, each, signs(clock=True), True) for each in times)]
    return replace(found, facts=facts)


def examine_step(step: Step, predictions: Predictions, second: SecondPreview, *, is_rewritten: bool) -> TaskFacts:
    again = second.find_step(step)
    varying = _varying(step.new, again.new, second) if again else []
    found = _of_a_replacement(step, predictions, bool(again), is_rewritten)
    first, places = {each.difference.address: each for each in found.facts}, Places(each.address for each in varying)
    facts = [
        Fact(step, first[each.address].difference if each.address in first else each, signs(varies=True), True, each)
        for each in varying
    ]
    facts += (each for each in found.facts if each.difference.address not in places)
    if has_hashed_family(step):
        facts = _with_hashed_family(facts, found, step, again.new if again else None, second)
    return replace(found, facts=facts)


def has_hashed_family(step: Step) -> bool:
    tasks = filter(None, (step.before_refresh, step.new))
    stems = {stem_of(task["family"].text) for task in tasks if not (task["family"].unknown and task[TEXT].unknown)}
    return "awsx:" in step.new.urn and None not in stems and len(stems) <= 1


def hides_tracked_text(step: Step) -> bool:
    """Whether the refresh found another's revision, and its text is secret. An export has the one before."""
    stored, stored_before = (each and each.outputs.get(TEXT) for each in (step.old, step.before_refresh))
    is_secret = stored is Opaque.HIDDEN or (step.new.holds_secret(TEXT) and stored == stored_before)
    return is_secret and revision_of(step.old) != revision_of(step.before_refresh)


def _compared(step: Step, old: Resource, new: Resource, predictions: Predictions, seen: frozenset[Sign]) -> TaskFacts:
    comparison = compare_resources(old, new)
    known = predictions.explain_task(new) if comparison.differences else {}
    facts = [
        Fact(step, each, seen, True, prediction=next(filter(None, map(known.get, enclosing(each.address))), None))
        for each in comparison.differences
    ]
    return TaskFacts(facts, comparison, not (why_unreadable(old) or why_unreadable(new)))


def _of_a_replacement(step: Step, predictions: Predictions, previewed_twice: bool, is_rewritten: bool) -> TaskFacts:
    sent, last_run = step.new, step.before_refresh
    if step.operation != "replace" or not (step.old and last_run):
        return TaskFacts()
    is_old_text = isinstance(sent[TEXT].value, Opaque) and not why_unreadable(last_run)
    if is_old_text:
        sent = replace(sent, inputs={**sent.inputs, TEXT: last_run[TEXT].value})
    edits = compare_resources(replace(last_run, provider_version=sent.provider_version), sent).differences
    exact, edited = {each.address: each for each in edits}, Places(each.address for each in edits)
    unrefreshed = {each.address for each in compare_resources(as_stored(last_run), sent).differences}
    is_text_lost = holds_a_tracked_text(step) and (is_rewritten or _lost_its_defaults(step))

    def observed(fact: Fact) -> Fact:
        difference, in_text = fact.difference, fact.input == TEXT
        if edit := exact.get(difference.address):
            seen = signs_of_an_edit(edit.old, edit.new, step, previewed_twice=previewed_twice)
        elif difference.address in edited:
            seen = signs(edited=True, steady=previewed_twice)
        else:
            is_stored = difference.address in unrefreshed
            seen = signs(stored=is_stored, refreshed=not is_stored, old_text=is_old_text and in_text)
        # Without `trackLatest`, a refresh keeps the text that was sent.
        # A revision never changes, so it rewrites only what ECS rewrote.
        may_be_lost = not in_text and (fact.prediction or sent["trackLatest"].value is True)
        seen |= signs(
            rewritten=(is_rewritten and may_be_lost) or (in_text and is_text_lost), normalised=_is_same_size(difference)
        )
        return _with_tracking(replace(fact, signs=seen))

    found = _compared(step, as_stored(step.old), sent, predictions, frozenset())
    facts = list(map(observed, found.facts))
    if hides_tracked_text(step) and TEXT in step.reasons:
        whole = Difference((), Opaque.HIDDEN, Opaque.HIDDEN)
        facts.append(Fact(step, whole, signs(refreshed=True, tracked=True), True))
    return replace(found, facts=facts)


def _lost_its_defaults(step: Step) -> bool:
    """Whether the state shows a saved refresh by itself: the bridge then drops `__defaults` from the inputs."""
    return "__defaults" in step.new.inputs and "__defaults" not in (step.before_refresh or step.new).inputs


def _with_tracking(fact: Fact) -> Fact:
    is_tracked = fact.step.new["trackLatest"].value is True and not fact.prediction and Sign.EDITED not in fact.signs
    return replace(fact, signs=fact.signs | signs(tracked=is_tracked))


def _is_same_size(difference: Difference) -> bool:
    sides = [
        read_size(difference.input, side) for side in (difference.old, difference.new) if difference.input in UNITS
    ]
    stored, sent = sides or (None, None)
    return bool(stored and sent and sent.has_unit and not stored.has_unit and stored.amount == sent.amount)


def _varying(first: Resource, second: Resource, preview: SecondPreview) -> list[Difference]:
    """A placeholder is the same text in both, so what stands beside it can be compared."""
    if first.inputs == second.inputs:
        return []
    comparison = compare_resources(replace(second, placeholders=None), replace(first, placeholders=None))
    return list(filter(preview.is_real, comparison.differences))


def _with_hashed_family(
    facts: list[Fact], found: TaskFacts, step: Step, again: Resource | None, second: SecondPreview
) -> list[Fact]:
    """The hash is no cause beside another. But it changes even where the provider forgives all that differs."""
    family = next((each for each in facts if each.input == "family"), None)
    others = [each for each in facts if each.input != "family"]
    texts = Difference((), again.inputs.get(TEXT) if again else None, step.new.inputs.get(TEXT))
    varies = again is not None and texts.old != texts.new and second.is_real(texts)
    if not family or (varies and any(Sign.VARIES in each.signs and each.input == TEXT for each in others)):
        return others
    if varies:
        return [*others, replace(family, signs=signs(varies=True, hash_of_spelling=True), varying=None)]
    last_run = step.before_refresh
    if not last_run or not found.is_compared or last_run[TEXT].value == step.new[TEXT].value:
        return facts if last_run and Sign.VARIES not in family.signs else others
    if found.comparison.pending or any(each.input == TEXT and Sign.STORED not in each.signs for each in others):
        return others
    is_fix = any(each.input == TEXT for each in compare_resources(last_run, step.new).differences)
    return [*others, replace(family, signs=signs(edited=True, hash_of_fix=is_fix, hash_of_spelling=not is_fix))]


def pending_places(found: TaskFacts, step: Step) -> Iterator[NamedAddress]:
    yield from found.comparison.pending
    if found.comparison.pending and has_hashed_family(step) and not any(each.input == TEXT for each in found.facts):
        yield ("family",)

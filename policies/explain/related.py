"""Says why a resource changes where no model of it exists: the provider's own verdict names the properties."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any, cast

from ..compare.difference import Difference, leaf_differences
from ..compare.inputs import as_compared
from ..ecs.shapes import Address
from ..model import Opaque, Resource
from ..model.node import child_of
from ..model.opaque import is_hidden, without_defaults
from ..model.resource_types import about
from ..readers import Step
from ..rulekit.links import last_part
from .explanation import Basis, Cause, Explanation, Quirk
from .origins import as_edit_or_clock
from .predictions import Predictions, with_policy
from .tasks import FORCED

_NAME_OR_ARN = ("cluster", "iamRole")
_CONTEXT_HASHES = ("contextHash", "contextDigest")  # of the providers docker-build and docker


def explain_related(step: Step, known: Predictions) -> Explanation:
    old, last_run = step.old or step.new, step.before_refresh or step.new
    explanation = Explanation(old, step.new, None, operation=step.operation, forced=bool(step.forced_by))
    if step.operation == "create":
        return explanation
    for address in _changed(step, last_run):
        cause = _cause(address, step.new, old, last_run)
        explanation.causes.append(cause if cause.basis is Basis.CLOCK else with_policy(cause, known))
    if step.forced_by:
        explanation.notes.append(FORCED[step.forced_by])
    elif not explanation.causes:
        explanation.notes.append("The provider does not say which properties differ")
    return explanation


def _changed(step: Step, last_run: Resource) -> Iterator[Address]:
    """Many providers upstream name only the input, or nothing at all."""
    if about(step.new.type).compared_by:
        yield from step.changed
        return
    for address in step.changed or [()]:
        edits = leaf_differences(_at(last_run.inputs, address), _at(step.new.inputs, address), address)
        yield from [cast(Address, edit.address) for edit in edits] or filter(None, [address])


def _cause(address: Address, new: Resource, old: Resource, last_run: Resource) -> Cause:
    is_known_type = bool(about(new.type).compared_by)
    before = _at(old.outputs, address) if is_known_type else _at({**old.outputs, **old.inputs}, address)
    difference = Difference(address, before, _at(new.inputs, address))
    # The provider's index into a set need not be the program's, so the origin is that of the whole list.
    whole = address[: len(as_compared(address))]
    sent, sent_before = _at(new.inputs, whole), _at(last_run.inputs, whole)
    if address[-1] in _CONTEXT_HASHES and new.type.startswith("docker"):
        return Cause(difference, Basis.PROVIDER, quirk=Quirk.BUILD_CONTEXT)
    if sent == sent_before and _at(old.outputs, whole) != _at(last_run.outputs, whole):
        return Cause(difference, Basis.HIDDEN if is_hidden(_at(old.outputs, whole)) else Basis.REFRESH)
    if is_hidden(sent) or is_hidden(sent_before):
        return Cause(difference, Basis.HIDDEN)
    if sent == sent_before:
        return Cause(difference, Basis.STORED if is_known_type else Basis.PROVIDER)
    if address[0] in _NAME_OR_ARN and isinstance(sent, str) and last_part(sent) == last_part(str(sent_before)):
        return Cause(difference, Basis.EDIT, quirk=Quirk.RESPELT)
    return as_edit_or_clock(Cause(difference, Basis.EDIT), sent_before, sent, last_run, new)


def _at(values: Any, address: Address) -> Any:
    def child(value: Any, step: str | int) -> Any:
        return value if isinstance(value, Opaque) else child_of(value, step)

    return without_defaults(reduce(child, address, values))


def as_drift(explanation: Explanation, name: str) -> None:
    """For an input that is known to have been changed from outside, although this preview did not see it happen."""
    explanation.causes = [
        replace(cause, basis=Basis.REFRESH) if cause.basis is Basis.STORED and cause.difference.input == name else cause
        for cause in explanation.causes
    ]

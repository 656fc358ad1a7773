"""Says why a service, or a resource around it, changes. The provider's own verdict names the properties."""

from dataclasses import replace
from functools import reduce
from typing import Any

from ..compare.difference import Difference
from ..compare.inputs import as_compared
from ..ecs.shapes import Address
from ..model import Opaque, Resource
from ..model.node import child_of
from ..model.opaque import is_hidden, is_readable, without_defaults
from ..readers import Step
from ..rulekit.links import last_part
from .explanation import Basis, Cause, Explanation, Quirk
from .origins import as_edit_or_clock
from .predictions import Predictions, with_policy
from .tasks import FORCED

_NAME_OR_ARN = ("cluster", "iamRole")


def explain_related(step: Step, changing: frozenset[str], known: Predictions) -> Explanation:
    old, last_run = step.old or step.new, step.before_refresh or step.new
    causes = []
    for address in step.changed:
        cause = _cause(address, step.new, old, last_run, changing)
        causes.append(cause if cause.basis in (Basis.FOLLOWS, Basis.CLOCK) else with_policy(cause, known))
    explanation = Explanation(old, step.new, None, causes, operation=step.operation, forced=bool(step.forced_by))
    if step.forced_by:
        explanation.notes.append(FORCED[step.forced_by])
    elif not causes:
        explanation.notes.append("The provider does not say which properties differ")
    return explanation


def _cause(address: Address, new: Resource, old: Resource, last_run: Resource, changing: frozenset[str]) -> Cause:
    difference = Difference(address, _at(old.outputs, address), _at(new.inputs, address))
    # The provider's index into a set need not be the program's, so the origin is that of the whole list.
    whole = address[: len(as_compared(address))]
    sent, sent_before = _at(new.inputs, whole), _at(last_run.inputs, whole)
    leaders = sorted(changing.intersection(new.program.dependencies.get(str(address[0]), ())))
    is_unknown = not is_readable(_at(new.inputs, address)) and not is_hidden(sent)
    if leaders and (is_unknown or (isinstance(sent, str) and sent != sent_before)):
        return Cause(difference, Basis.FOLLOWS, leaders=tuple(leaders))
    if _at(old.outputs, whole) != _at(last_run.outputs, whole) and sent == sent_before:
        return Cause(difference, Basis.REFRESH)
    if is_hidden(sent) or is_hidden(sent_before):
        return Cause(difference, Basis.HIDDEN)
    if sent == sent_before:
        return Cause(difference, Basis.STORED)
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

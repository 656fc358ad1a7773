"""Follows each change upstream, through resources of any type, to the resources where it starts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from ..compare.difference import Difference
from ..model import TASK_DEFINITION
from ..model.opaque import is_unknown
from ..model.resource_types import about
from ..readers import Step
from .explanation import Basis, Cause, Explanation, Quirk
from .flow import Flow, new_texts
from .rerun import Rerun

_SENT_ANEW = (Basis.EDIT, Basis.CLOCK, Basis.TWO_PREVIEWS)
_HASHES = (Quirk.HASH_OF_CHANGES, Quirk.HASH_OF_MENDING, Quirk.HASH_OF_SPELLING)


def follow_upstream(
    start: Iterable[Explanation],
    explain: Callable[[Step], Explanation],
    flow: Flow,
    rerun: Rerun | None,
    replayed: frozenset[str],
) -> list[Explanation]:
    """Gives each explanation its leaders and its roots, and returns those of the resources upstream."""
    found = {each.new.urn: each for each in start}
    queue, first_upstream = list(found.values()), len(found)
    for explanation in queue:
        step = flow.steps[explanation.new.urn]
        if rerun:
            rerun.apply(explanation, step)
        if step.new.urn in replayed:
            explanation.causes = list(map(_doubt_replay, explanation.causes))
        _find_leaders(explanation, step, flow, rerun, is_replayed=step.new.urn in replayed)
        for urn in explanation.leaders:
            if urn not in found:
                found[urn] = explain(flow.steps[urn])
                queue.append(found[urn])
    for urn in {urn for each in queue if each.operation != "create" for urn in each.leaders}:
        if found[urn].operation == "create" and not found[urn].causes:
            found[urn].causes.append(Cause(Difference(("name",), None, found[urn].new.name), Basis.NEW))
    _find_roots(found)
    return queue[first_upstream:]


def _doubt_replay(cause: Cause) -> Cause:
    """What was stored is evidence from the last run. All else in the text may be the placeholders' doing."""
    is_in_text = cause.difference.input == "containerDefinitions" or cause.quirk is Quirk.HASH_OF_SPELLING
    return Cause(cause.difference, Basis.REPLAY) if is_in_text and cause.basis in _SENT_ANEW else cause


def _find_leaders(explanation: Explanation, step: Step, flow: Flow, rerun: Rerun | None, *, is_replayed: bool) -> None:
    behind_unknown = cache(lambda name: flow.behind_unknown(step, name))

    def with_leaders(cause: Cause) -> Cause:
        name, value = cause.difference.input, cause.difference.new
        if cause.basis not in _SENT_ANEW or cause.quirk in _HASHES:
            return cause
        if rerun and cause.basis is Basis.TWO_PREVIEWS:
            leaders = flow.behind_value(step, name, value, rerun.unstable_texts)
        elif is_unknown(value) and name != "containerDefinitions":  # there, only the text beside a placeholder differs
            leaders = behind_unknown(name)
        else:
            leaders = flow.behind_value(step, name, value, new_texts)
        is_reference = isinstance(value, str) and about(step.new.type).compared_by == "provider"
        if not leaders and is_reference and cause.basis is Basis.EDIT:  # a service's strings are names and ARNs
            leaders = tuple(each.new.urn for each in flow.sources(step, name))
        return replace(cause, basis=Basis.FOLLOWS, leaders=leaders, policy=None, finding=None) if leaders else cause

    explanation.causes = list(map(with_leaders, explanation.causes))
    names = step.reasons if step.reasons and step.operation != "create" else step.new.inputs.keys()
    unknown = [name for name in names if is_unknown(step.new.inputs.get(name))]
    if step.new.type == TASK_DEFINITION and step.operation != "update" and (is_replayed or step.new.decoded.pending):
        unknown.append("containerDefinitions")
    if "containerDefinitions" in unknown and "family" in unknown:  # awsx's hash, which shows no trace of a source
        unknown.remove("family")
    leaders = [urn for cause in explanation.causes for urn in cause.leaders]
    explanation.leaders = tuple(sorted({*leaders, *(urn for name in unknown for urn in behind_unknown(name))}))


def _find_roots(found: dict[str, Explanation]) -> None:
    """Leaders first, without recursion, since a chain may be thousands long."""
    started: set[str] = set()
    pending = [(urn, False) for urn in found]
    while pending:
        urn, leaders_are_done = pending.pop()
        explanation = found[urn]
        if leaders_are_done:
            leaders = [found[each] for each in explanation.leaders]
            roots = {root for each in leaders for root in each.roots} | {
                each.new.urn for each in leaders if each.is_root
            }
            explanation.roots = tuple(sorted(roots - {urn}))
        elif urn not in started:
            started.add(urn)
            pending += [(urn, True), *((each, False) for each in explanation.leaders)]

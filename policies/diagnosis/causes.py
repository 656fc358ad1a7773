"""Turns a fact into a cause: it gets the judge's verdict, a policy, a fix, an exemption and a line."""

from collections.abc import Sequence
from typing import Any

from ..compare.difference import Difference
from ..ecs.task_fields import UNITS
from ..rules import changing_values
from ..runner.exemptions import Exemption
from .evidence import Live
from .judge import Verdict, judge
from .predictions import exemption_of
from .request import Request
from .result import Cause
from .signs import ITSELF, Fact, Sign

_TRIGGERS = ("triggers", "replacementTrigger")
_MEANT = "none, if you mean it to change on every run. To let that pass, exempt it from `changing-values`"


class CauseMaker:
    def __init__(self, request: Request, live: Live) -> None:
        self._request = request
        self._live = live
        self._settings = {setting.rule.name: setting for setting in request.settings}

    def make(self, fact: Fact, from_the_graph: frozenset[Sign] = frozenset(), copies: Sequence[Fact] = ()) -> Cause:
        """Judges one fact. If it is a provider's setting, `copies` are the facts that repeat it on its resources."""
        signs = fact.signs | from_the_graph
        verdict = judge(signs)
        policy, fix = _choose_advice(fact, signs, verdict)
        exemption = self._find_exemption(fact, policy, copies) if _can_be_exempted(signs, verdict, policy) else None
        is_written = verdict.origin != "follows" and fact.is_difference and fact.difference.address != ITSELF
        written_at = self._live.written_at(fact.step.new, fact.difference.address) if is_written else None
        return Cause(fact, signs, verdict, policy, fix, exemption, self._values_to_show(fact, verdict), written_at)

    def _find_exemption(self, fact: Fact, policy: str | None, copies: Sequence[Fact]) -> Exemption | None:
        if own := exemption_of(fact, policy, self._settings):
            return own
        # A provider's default tag is also exempt if it is exempt on every resource that gets it.
        inherited = [exemption_of(each, policy, self._settings) for each in copies]
        return inherited[0] if inherited and all(inherited) else None

    def _values_to_show(self, fact: Fact, verdict: Verdict) -> Difference | None:
        """The difference with its values, if they were asked for or a row needs them. They are made safe later."""
        difference = fact.difference
        are_numbers = all(_is_number(side, fact.input) for side in (difference.old, difference.new))
        is_an_image = fact.input == "containerDefinitions" and difference.address[1:] == ("image",)
        is_shown_by_default = verdict.origin == "edit" and (are_numbers or is_an_image)
        return difference if fact.is_difference and (self._request.show_values or is_shown_by_default) else None


def _choose_advice(fact: Fact, signs: frozenset[Sign], verdict: Verdict) -> tuple[str | None, str | None]:
    """The policy that knows this cause, and the fix. A policy's own fix is better than the judge's general one."""
    if fact.prediction and not verdict.policy and not signs & {Sign.FOLLOWS, Sign.REPLAYED}:
        policy, finding = fact.prediction
        # Of several entries with one name, the one that ECS kept settles the finding's doubt.
        return policy, finding.advice if fact.difference.kept is None else finding.fix
    if verdict.policy == changing_values.RULE.name and fact.input in _TRIGGERS and fact.step.new.is_ecs:
        return verdict.policy, _MEANT
    return verdict.policy, verdict.fix


def _can_be_exempted(signs: frozenset[Sign], verdict: Verdict, policy: str | None) -> bool:
    """Whether a policy could report this cause. An edit cannot be exempted."""
    if verdict.origin is None:
        return bool(policy) or Sign.STORED in signs
    return verdict.origin in ("perpetual", "drift")


def _is_number(value: Any, input_name: str) -> bool:
    return type(value) in (int, float) or (input_name in UNITS and isinstance(value, str) and value.isdecimal())

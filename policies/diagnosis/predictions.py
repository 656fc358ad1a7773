"""Asks the policies which of them knows a cause, and which faults will make a diff in the next run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ..compare.deployed import refuted
from ..compare.inputs import as_compared
from ..model import TASK_DEFINITION, NamedAddress, Resource
from ..model.addresses import container_and_path
from ..rules import RULES, read_back
from ..runner.config import Setting
from ..runner.exemptions import Exemption, Place, place_of
from ..runner.isolation import Warn
from ..runner.result import Result
from ..runner.run import run_rules
from .signs import ITSELF, Fact, Prediction, Sign

# These do not depend on the user's config: a policy that it disables or exempts still knows its cause.
_ON_TASKS = [Setting(rule, "advisory", {}) for rule in RULES if rule.scope == "resource"]
_ON_OTHERS = [
    Setting(rule, "advisory", {})
    for rule in RULES
    if rule.scope != "deployed" and not {"perpetual-diff", "drift"}.isdisjoint(rule.tags)
]
_PREDICTING_A_DIFF = [
    Setting(rule, rule.level, {"onlyAffectedProviders": True})
    for rule in RULES
    if rule.scope == "resource" and "perpetual-diff" in rule.tags
]
_BLOCKING_LEVELS = ("mandatory", "remediate")


class Predictions:
    def __init__(self, resources: Sequence[Resource], warn: Warn) -> None:
        self._resources = {each.urn: each for each in resources}
        self._warn = warn

    def explain_task(self, task: Resource) -> dict[NamedAddress, Prediction]:
        """For each place in a task definition where a policy expects a difference, that policy's prediction."""
        known: dict[NamedAddress, Prediction] = {}
        for result in run_rules([replace(task, deployed=None)], _ON_TASKS, self._warn):
            for finding in result.findings:
                for address in finding.explains:
                    known.setdefault(as_compared(address), Prediction(result.rule.name, finding))
        return known

    def explain_input(self, resource: Resource, name: str) -> Prediction | None:
        """The prediction for one input of another resource. With no model of it, a finding covers its whole input."""
        return self._by_urn_and_input.get(resource.urn, {}).get(name)

    def knows(self, resource: Resource) -> bool:
        """Whether a policy expects a difference in a resource that is no task definition."""
        return resource.urn in self._by_urn_and_input

    def predict_next_run(self, urn: str) -> Iterator[Result]:
        """The findings that predict a diff on this provider version and are not refuted, at their default level."""
        resource = self._resources[urn]
        for result in run_rules([resource], _PREDICTING_A_DIFF, self._warn):
            wrong = refuted(resource, result.findings)
            yield replace(result, findings=[finding for finding in result.findings if finding not in wrong])

    @cached_property
    def _by_urn_and_input(self) -> dict[str, dict[object, Prediction]]:
        known: dict[str, dict[object, Prediction]] = defaultdict(dict)
        others = [each for each in self._resources.values() if each.type != TASK_DEFINITION]
        for result in run_rules(others, _ON_OTHERS, self._warn):
            for finding in result.findings:
                for address in finding.explains or [finding.place]:
                    known[result.resource.urn].setdefault(address[0], Prediction(result.rule.name, finding))
        return known


def exemption_of(fact: Fact, policy: str | None, settings: Mapping[str, Setting]) -> Exemption | None:
    """The exemption under which the pack would let this difference pass.

    In the pack, a cause is reported by the policy that knows it, and `read-back` reports what that one leaves. So an
    exemption from the first is not always enough.
    """
    resource = fact.step.new
    address = ("name",) if fact.difference.address == ITSELF else fact.difference.address
    place = Place(*container_and_path(address))
    fallback = settings[read_back.RULE.name]
    from_read_back = fallback.exemptions.covering(resource, place)
    if not policy:
        return from_read_back
    setting = settings[policy]
    own = setting.exemptions.covering(resource, place_of(fact.prediction.finding) if fact.prediction else place)
    if not own:
        return from_read_back if setting.level == "disabled" else None
    silences_read_back = own.is_narrow or (own.exception and setting.level in _BLOCKING_LEVELS)
    read_back_sees_it = Sign.STORED in fact.signs and resource.type in fallback.rule.types
    read_back_would_block = read_back_sees_it and fallback.level in _BLOCKING_LEVELS and not silences_read_back
    return from_read_back if read_back_would_block else own

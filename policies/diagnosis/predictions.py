"""Names the policy that knows the cause of a difference, and the exemption under which the pack lets it pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ..compare.deployed import refuted
from ..compare.inputs import as_compared
from ..model import TASK_DEFINITION, Finding, Level, NamedAddress, Resource
from ..model.addresses import container_and_path
from ..rules import RULES, read_back
from ..runner.config import Setting
from ..runner.exemptions import Exemption, Place, place_of
from ..runner.isolation import Warn
from ..runner.run import run_rules
from .signs import ITSELF, Fact, Sign

Prediction = tuple[str, Finding]  # the policy, and its finding

# A policy that the config disables or exempts still knows its cause.
_ON_TASKS = [Setting(rule, "advisory", {}) for rule in RULES if rule.scope == "resource"]
_ON_OTHERS = [
    Setting(rule, "advisory", {})
    for rule in RULES
    if rule.scope != "deployed" and not {"perpetual-diff", "drift"}.isdisjoint(rule.tags)
]
_OF_THE_NEXT_RUN = [
    Setting(rule, rule.level, {"onlyAffectedProviders": True})
    for rule in RULES
    if rule.scope == "resource" and "perpetual-diff" in rule.tags
]


class Predictions:
    def __init__(self, resources: Sequence[Resource], warn: Warn) -> None:
        self._resources, self._warn = {each.urn: each for each in resources}, warn

    def of_task(self, task: Resource) -> dict[NamedAddress, Prediction]:
        known: dict[NamedAddress, Prediction] = {}
        for result in run_rules([replace(task, deployed=None)], _ON_TASKS, self._warn):
            for finding in result.findings:
                for address in finding.explains:
                    known.setdefault(as_compared(address), (result.rule.name, finding))
        return known

    def of_input(self, resource: Resource, name: str) -> Prediction | None:
        """No model of the other types exists, so a finding accounts for its whole input."""
        return self.of_others.get(resource.urn, {}).get(name)

    @cached_property
    def of_others(self) -> dict[str, dict[object, Prediction]]:
        known: dict[str, dict[object, Prediction]] = {}
        for result in run_rules(
            [each for each in self._resources.values() if each.type != TASK_DEFINITION], _ON_OTHERS, self._warn
        ):
            for finding in result.findings:
                for address in finding.explains or [finding.place]:
                    known.setdefault(result.resource.urn, {}).setdefault(address[0], (result.rule.name, finding))
        return known

    def of_the_next_run(self, urn: str) -> Iterator[Level]:
        """How sure each finding is that says that it will differ again, unless ECS has refuted that."""
        resource = self._resources[urn]
        for result in run_rules([resource], _OF_THE_NEXT_RUN, self._warn):
            wrong = refuted(resource, result.findings)
            yield from (result.level_of(finding) for finding in result.findings if finding not in wrong)


def exemption_of(fact: Fact, policy: str | None, settings: Mapping[str, Setting]) -> Exemption | None:
    """In the pack a cause is its own policy's to report, and `read-back` takes what that one leaves."""
    resource, fallback = fact.step.new, settings[read_back.RULE.name]
    place = Place(*container_and_path(("name",) if fact.difference.address == ITSELF else fact.difference.address))
    accepted = fallback.exemptions.covering(resource, place)
    if not policy:
        return accepted
    setting = settings[policy]
    own = setting.exemptions.covering(resource, place_of(fact.prediction[1]) if fact.prediction else place)
    if not own:
        return accepted if setting.level == "disabled" else None
    blocks = ("mandatory", "remediate")
    is_settled = own.is_narrow or (own.exception and setting.level in blocks)
    is_read_back = Sign.STORED in fact.signs and resource.type in fallback.rule.types
    return accepted if is_read_back and fallback.level in blocks and not is_settled else own

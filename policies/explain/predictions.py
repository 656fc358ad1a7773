"""Names the policy that knows the cause of a difference, and the exemption under which the pack lets it pass."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..compare.difference import enclosing
from ..compare.inputs import as_compared
from ..model import Finding, NamedAddress, Resource
from ..model.addresses import container_and_path
from ..rules import RULES, read_back
from ..runner.config import Setting
from ..runner.exemptions import Exemption, Place, place_of
from ..runner.isolation import Warn
from ..runner.run import run_rules
from .explanation import Basis, Cause, Explanation

Predictions = dict[NamedAddress, tuple[str, Finding]]  # the policy, and its finding

# A policy that the config disables or exempts still knows its cause.
_ON_TASKS = [Setting(rule, "advisory", {}) for rule in RULES if rule.scope == "resource"]
_ON_OTHERS = [
    Setting(rule, "advisory", {})
    for rule in RULES
    if rule.scope != "deployed" and not {"perpetual-diff", "drift"}.isdisjoint(rule.tags)
]


def predictions_for_task(task: Resource, warn: Warn) -> Predictions:
    known: Predictions = {}
    for result in run_rules([replace(task, deployed=None)], _ON_TASKS, warn):
        for finding in result.findings:
            for address in finding.explains:
                known.setdefault(as_compared(address), (result.rule.name, finding))
    return known


def predictions_for_others(resources: Sequence[Resource], warn: Warn) -> dict[str, Predictions]:
    """By URN. No model of these types exists, so a finding accounts for its whole input."""
    known: dict[str, Predictions] = {}
    for result in run_rules(resources, _ON_OTHERS, warn):
        for finding in result.findings:
            for address in finding.explains or [finding.place]:
                known.setdefault(result.resource.urn, {}).setdefault(address[:1], (result.rule.name, finding))
    return known


def with_policy(cause: Cause, known: Predictions) -> Cause:
    for address in enclosing(cause.difference.address):
        if address in known:
            policy, finding = known[address]
            return replace(cause, policy=policy, finding=finding)
    return cause


def apply_exemptions(explanations: Sequence[Explanation], settings: Sequence[Setting]) -> None:
    by_name = {setting.rule.name: setting for setting in settings}
    for each in explanations if any(setting.exemptions.all for setting in settings) else ():
        each.causes = [
            replace(cause, exemption=_exemption(cause, each.new, by_name))
            if cause.origin in ("perpetual", "drift") or cause.basis is Basis.TWO_PREVIEWS_UPSTREAM
            else cause
            for cause in each.causes
        ]


def _exemption(cause: Cause, resource: Resource, settings: Mapping[str, Setting]) -> Exemption | None:
    """In the pack a cause is its own policy's to report, and `read-back` takes what that one leaves."""
    place, fallback = Place(*container_and_path(cause.difference.address)), settings[read_back.RULE.name]
    accepted = fallback.exemptions.covering(resource, place)
    if not cause.policy:
        return accepted
    setting = settings[cause.policy]
    own = setting.exemptions.covering(resource, place_of(cause.finding) if cause.finding else place)
    if not own:
        return accepted if setting.level == "disabled" else None
    blocks = ("mandatory", "remediate")
    is_settled = own.is_narrow or (own.exception and setting.level in blocks)
    is_read_back = cause.basis is Basis.STORED and resource.type in fallback.rule.types
    return accepted if is_read_back and fallback.level in blocks and not is_settled else own

"""Names the policy that knows the cause of a difference, and its fix."""

from collections.abc import Sequence
from dataclasses import replace

from ..compare.difference import enclosing
from ..compare.inputs import as_compared
from ..model import Finding, NamedAddress, Resource
from ..rules import RULES
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.run import run_rules
from .explanation import Cause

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

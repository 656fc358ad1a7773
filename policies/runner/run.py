"""Runs rules under a config. The pack, the command line and the mocks all come through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..jsontext.splice import splice
from ..model import Context, Edit, Finding, Resource, Stack
from ..rulekit.awsx import in_terms_of_component
from .config import Setting
from .exemptions import NOTICE_DAYS, exemption_of
from .isolation import Warn, isolated
from .result import Result


def run_rules(resources: Sequence[Resource], settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """One result for each rule that fires on a resource. Nothing that a rule does can raise from here."""
    stack = Stack(resources)
    enabled = [(setting, Context(setting.options, stack)) for setting in settings if setting.level != "disabled"]
    for resource in resources:
        for setting, context in enabled:
            # What the next run sends is remediated, even if the state holds the inputs as the program gave them.
            seen = remediate(resource, settings, warn) if setting.rule.scope == "deployed" else resource
            if findings := _run_rule(setting, seen, context, warn):
                yield Result(setting, resource, findings)


def remediate(resource: Resource, settings: Sequence[Setting], warn: Warn) -> Resource:
    """The resource with the safe edits of every rule at the `remediate` level. The same object if there are none."""
    for setting in settings:
        if setting.level == "remediate" and setting.rule.remediates:
            findings = _run_rule(setting, resource, Context(setting.options), warn)
            if edits := [edit for finding in findings if finding.is_remediable for edit in finding.edits]:
                with isolated(setting.rule.name, resource.name, warn):
                    text = apply_edits(resource.inputs["containerDefinitions"], edits)
                    resource = replace(resource, inputs={**resource.inputs, "containerDefinitions": text})
    return resource


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    return splice(text, {edit.pointer: edit.value for edit in edits})


def _is_ignored(finding: Finding, resource: Resource) -> bool:
    if finding.input == "containerDefinitions" or not finding.pointer:  # one string, which no path can enter
        return resource.ignores(finding.input)
    return resource.ignores(*finding.pointer)


def _run_rule(setting: Setting, resource: Resource, context: Context, warn: Warn) -> list[Finding]:
    rule = setting.rule
    if resource.type in rule.types:
        with isolated(rule.name, resource.name, warn):
            exemption = exemption_of(resource, context.options)
            if exemption and exemption.days_left >= 0:
                if exemption.days_left <= NOTICE_DAYS:
                    warn(exemption.notice(rule.name))
                return []
            findings = list(rule.check(resource, context))
            if rule.silent_when_ignored:
                findings = [finding for finding in findings if not _is_ignored(finding, resource)]
            if exemption and findings:
                warn(exemption.notice(rule.name))
            return findings if rule.always_advisory else in_terms_of_component(resource, findings)
    return []

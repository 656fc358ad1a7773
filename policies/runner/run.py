"""Runs the whole catalogue without the engine, in the engine's order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model import Context, Finding, Level, Resource, Rule, Stack
from .config import Setting
from .evaluate import Warn, evaluate, is_remediable, remediate
from .messages import summarise


@dataclass(frozen=True)
class ReportedFinding:
    """Public: `testing` returns these, and they are the findings in the JSON of `check`."""

    policy: str
    level: str
    resource: str
    container: str | None
    path: str
    message: str
    fix: str


@dataclass(frozen=True)
class Result:
    rule: Rule
    configured_level: Level
    resource: Resource
    findings: Sequence[Finding]

    def level_of(self, finding: Finding) -> Level:
        if self.rule.always_advisory:
            return "advisory"
        # The engine blocks on what a remediation leaves behind.
        cured = self.rule.remediates and is_remediable(finding)
        return "mandatory" if self.configured_level == "remediate" and not cured else self.configured_level

    def reported(self, finding: Finding) -> ReportedFinding:
        return ReportedFinding(
            policy=self.rule.name,
            level=self.level_of(finding),
            resource=self.resource.urn,
            container=finding.container,
            path=finding.path,
            message=summarise(finding),
            fix=finding.fix,
        )


def remediated(resource: Resource, settings: Sequence[Setting], warn: Warn) -> Resource:
    for setting in settings:
        if setting.level == "remediate":
            resource = remediate(setting.rule, resource, Context(setting.options), warn)
    return resource


def validate(stack: Sequence[Resource], settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """One result for each rule that fires on a resource."""
    whole = Stack(stack)
    enabled = [(setting, Context(setting.options, whole)) for setting in settings if setting.level != "disabled"]
    for resource in stack:
        for setting, context in enabled:
            # What the next run sends is remediated, even if the state holds the inputs as the program gave them.
            seen = remediated(resource, settings, warn) if setting.rule.scope == "deployed" else resource
            if findings := evaluate(setting.rule, seen, context, warn):
                yield Result(setting.rule, setting.level, resource, findings)


def simulate(stack: Sequence[Resource], settings: Sequence[Setting], warn: Warn) -> list[ReportedFinding]:
    """What the engine would report: it remediates first, and validates the outcome."""
    results = validate([remediated(resource, settings, warn) for resource in stack], settings, warn)
    return [result.reported(finding) for result in results for finding in result.findings]

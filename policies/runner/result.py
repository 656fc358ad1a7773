"""What one rule found on one resource, and the words for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Finding, Level, Resource, Rule, printable
from .config import Setting
from .exemptions import Exemption

MAX_LISTED = 20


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
    setting: Setting
    resource: Resource
    findings: Sequence[Finding]
    exempted: Sequence[tuple[Finding, Exemption]] = ()

    @property
    def rule(self) -> Rule:
        return self.setting.rule

    def level_of(self, finding: Finding) -> Level:
        level = self.setting.level
        if self.rule.always_advisory or finding.inferred:
            return "advisory"
        if level == "remediate" and not (self.rule.remediates and finding.is_remediable):
            # The engine blocks on what a remediation leaves behind. With the real values, it may leave nothing.
            return "advisory" if finding.awaits_values else "mandatory"
        return level

    def reported(self, finding: Finding) -> ReportedFinding:
        return ReportedFinding(
            policy=self.rule.name,
            level=self.level_of(finding),
            resource=self.resource.urn,
            container=finding.container,
            path=finding.path,
            message=summarise(finding),
            fix=finding.advice,
        )


def sentence(text: str) -> str:
    return text if text.endswith("?") else f"{text}."


def in_container(container: str | None, text: str) -> str:
    return text if container is None else f'container "{printable(container)}": {text}'


def summarise(finding: Finding) -> str:
    return f"{in_container(finding.container, sentence(finding.problem))} {sentence(finding.consequence)}"


def describe(finding: Finding) -> str:
    """Where, what follows, and what to write."""
    where = in_container(finding.container, sentence(finding.problem))
    return f"{where}\n  {sentence(finding.consequence)}\n  Fix: {sentence(finding.advice)}"


def describe_all(findings: Sequence[Finding]) -> str:
    lines = [describe(finding) for finding in findings[:MAX_LISTED]]
    if len(findings) > MAX_LISTED:
        lines.append(f"... and {len(findings) - MAX_LISTED} more.")
    return "\n".join(lines)

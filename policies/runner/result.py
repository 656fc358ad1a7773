"""What one rule found on one resource, and the words for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Finding, Level, Resource, Rule, printable
from ..model.known_secrets import KnownSecrets
from ..model.quoting import NO_SECRETS, hide_in_urn, hide_secrets, make_safe, quoted_name
from ..model.text import cut_name
from .config import Setting
from .exemptions import Exemption

MAX_LISTED = 20


@dataclass(frozen=True)
class ReportedFinding:
    """A finding as users get it. It is public: `testing` returns these, and the JSON of `check` lists them."""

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
        """Returns the level at which a finding is reported, which may differ from its policy's."""
        level = self.setting.level
        if self.rule.always_advisory or finding.inferred:
            return "advisory"
        if level == "remediate" and not (self.rule.remediates and finding.is_remediable):
            # The engine blocks on what a remediation leaves behind. With the real values, it may leave nothing.
            return "advisory" if finding.awaits_values else "mandatory"
        return level

    def reported(self, finding: Finding, secrets: KnownSecrets = NO_SECRETS) -> ReportedFinding:
        """The finding as users get it, safe to print."""
        return ReportedFinding(
            policy=self.rule.name,
            level=self.level_of(finding),
            resource=hide_in_urn(self.resource.urn, secrets),
            container=finding.container and cut_name(hide_secrets(finding.container, secrets)),
            path=make_safe(finding.path, secrets),
            message=make_safe(_summarise(finding), secrets),
            fix=make_safe(finding.advice, secrets),
        )


def sentence(text: str) -> str:
    return text if text.endswith("?") else f"{text}."


def in_container(container: str | None, text: str) -> str:
    """Puts the container's name before a sentence. The result is safe only if both are."""
    return text if container is None else f'container "{printable(container)}": {text}'


def describe(finding: Finding, secrets: KnownSecrets = NO_SECRETS) -> str:
    """Says where the fault is, what follows from it, and what to write. The text is safe to print."""
    lines = [_state_problem(finding), sentence(finding.consequence), f"Fix: {sentence(finding.advice)}"]
    return make_safe("\n  ".join(lines), secrets)


def describe_all(findings: Sequence[Finding], secrets: KnownSecrets = NO_SECRETS) -> str:
    """Describes the first findings, and counts the rest."""
    lines = [describe(finding, secrets) for finding in findings[:MAX_LISTED]]
    if len(findings) > MAX_LISTED:
        lines.append(f"... and {len(findings) - MAX_LISTED} more.")
    return "\n".join(lines)


def _summarise(finding: Finding) -> str:
    return f"{_state_problem(finding)} {sentence(finding.consequence)}"


def _state_problem(finding: Finding) -> str:
    problem = sentence(finding.problem)
    return problem if finding.container is None else f'container "{quoted_name(finding.container)}": {problem}'

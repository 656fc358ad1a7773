"""Puts findings into words."""

from collections.abc import Sequence

from ..model import Finding, printable

MAX_LISTED = 20


def sentence(text: str) -> str:
    return text if text.endswith("?") else f"{text}."


def in_container(container: str | None, text: str) -> str:
    return text if container is None else f'container "{printable(container)}": {text}'


def summarise(finding: Finding) -> str:
    return f"{in_container(finding.container, sentence(finding.problem))} {sentence(finding.consequence)}"


def describe(finding: Finding) -> str:
    """Where, what follows, and what to write."""
    where = in_container(finding.container, sentence(finding.problem))
    return f"{where}\n  {sentence(finding.consequence)}\n  Fix: {sentence(finding.fix)}"


def describe_all(findings: Sequence[Finding]) -> str:
    lines = [describe(finding) for finding in findings[:MAX_LISTED]]
    if len(findings) > MAX_LISTED:
        lines.append(f"... and {len(findings) - MAX_LISTED} more.")
    return "\n".join(lines)

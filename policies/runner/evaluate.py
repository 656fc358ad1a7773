"""Runs one rule on one resource. Nothing that a rule does can raise from here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock

from ..model import Context, Finding, Resource, Rule, printable
from ..rules.awsx import in_terms_of_component
from .edits import apply_edits
from .exemptions import NOTICE_DAYS, exemption_of

Warn = Callable[[str], None]


@contextmanager
def isolated(policy: str, resource_name: str, warn: Warn) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # An exception's text can quote a secret.
        warn(
            f"{policy} failed with {type(error).__name__} on {printable(resource_name)} and was skipped. "
            "This is a fault in ecs-diff-guard; please report it."
        )


def once(warn: Warn) -> Warn:
    """Passes each message on the first time only. The SDK calls policies from several threads."""
    seen: set[str] = set()
    lock = Lock()

    def warn_once(message: str) -> None:
        with lock:
            if message not in seen:
                seen.add(message)
                warn(message)

    return warn_once


def evaluate(rule: Rule, resource: Resource, context: Context, warn: Warn) -> list[Finding]:
    if resource.type in rule.types:
        with isolated(rule.name, resource.name, warn):
            exemption = exemption_of(resource, context.options)
            if exemption and exemption.days_left >= 0:
                if exemption.days_left <= NOTICE_DAYS:
                    warn(exemption.notice(rule.name))
                return []
            findings = _findings(rule, resource, context)
            if exemption and findings:
                warn(exemption.notice(rule.name))
            return findings
    return []


def _findings(rule: Rule, resource: Resource, context: Context) -> list[Finding]:
    findings = rule.check(resource, context)
    kept = [found for found in findings if not (rule.silent_when_ignored and resource.ignores(found.input))]
    return kept if rule.always_advisory else in_terms_of_component(resource, kept)


def is_remediable(finding: Finding) -> bool:
    return bool(finding.edits) and all(edit.safe for edit in finding.edits)


def remediate(rule: Rule, resource: Resource, context: Context, warn: Warn) -> Resource:
    """The resource with the rule's safe edits made; the same object if there are none."""
    findings = evaluate(rule, resource, context, warn) if rule.remediates else []
    if edits := [edit for finding in findings if is_remediable(finding) for edit in finding.edits]:
        with isolated(rule.name, resource.name, warn):
            text = apply_edits(resource.inputs["containerDefinitions"], edits)
            return replace(resource, inputs={**resource.inputs, "containerDefinitions": text})
    return resource

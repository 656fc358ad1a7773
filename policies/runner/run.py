"""Runs the whole catalogue without the engine, in the engine's order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model import Context, Finding, Level, Resource, Rule
from .config import Setting
from .evaluate import Warn, evaluate, remediate


@dataclass(frozen=True)
class Result:
    rule: Rule
    level: Level
    resource: Resource
    findings: Sequence[Finding]


def remediated(resource: Resource, settings: Sequence[Setting], warn: Warn) -> Resource:
    for setting in settings:
        if setting.level == "remediate":
            resource = remediate(setting.rule, resource, Context(setting.options), warn)
    return resource


def validate(stack: Sequence[Resource], settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """One result for each rule that fires on a resource."""
    for resource in stack:
        for setting in settings:
            if setting.level == "disabled":
                continue
            if findings := evaluate(setting.rule, resource, Context(setting.options), warn):
                yield Result(setting.rule, _reported_level(setting), resource, findings)


def _reported_level(setting: Setting) -> Level:
    if setting.rule.always_advisory:
        return "advisory"
    return "mandatory" if setting.level == "remediate" else setting.level

"""Words a fix for the resource that the user wrote, which may be an awsx component and not its child."""

import json
from collections.abc import Iterable
from dataclasses import replace

from ..model import TASK_DEFINITION, Finding, Resource, printable
from ..provider.versions import Version

_KINDS = [launch + kind for launch in ("Fargate", "EC2") for kind in ("Service", "TaskDefinition")]
PACKAGED = frozenset(f"awsx:ecs:{kind}" for kind in _KINDS)
CLASSIC = frozenset(f"awsx:x:ecs:{kind}" for kind in _KINDS)
_COMPONENTS = PACKAGED | CLASSIC
_MAX_PATHS = 10


def component_of(resource: Resource) -> str | None:
    """The type of the awsx component that made `resource`. A service makes its task definition through another."""
    component = None
    for parent in reversed(resource.parent_types):
        if parent not in _COMPONENTS:
            break
        component = parent
    return component


def in_terms_of_component(resource: Resource, findings: list[Finding]) -> list[Finding]:
    component = component_of(resource) if findings and resource.type == TASK_DEFINITION else None
    if not component:
        return findings
    place = "`taskDefinitionArgs`" if component.endswith("Service") else "arguments"
    return [
        finding if finding.input == "ignoreChanges" else replace(finding, fix=f"in awsx's {place}: {finding.fix}")
        for finding in findings
    ]


def upgrade_to(version: Version, resource: Resource) -> str:
    if component_of(resource) in PACKAGED:  # pulumi/pulumi-awsx#1347
        return f"upgrade awsx to a release that brings {version} or later"
    return f"upgrade to {version} or later"


def ignore_option(paths: Iterable[str]) -> str:
    unique = list(dict.fromkeys(paths))
    quoted = [printable(json.dumps(path, ensure_ascii=False)) for path in unique[:_MAX_PATHS]]
    if len(unique) > _MAX_PATHS:
        quoted.append("...")
    return f"`ignoreChanges: [{', '.join(quoted)}]`"


def through_transforms(child_type: str, paths: Iterable[str]) -> str:
    return f"use the awsx component's `transforms` option to give its `{child_type}` child {ignore_option(paths)}"


def how_to_ignore(service: Resource, *inputs: str) -> str:
    """The option in full, with what the service ignores already."""
    paths, component = [*inputs, *service.ignore_changes], component_of(service)
    if component in PACKAGED:
        return through_transforms(service.type, paths)
    return f"give the {'awsx component' if component else 'service'} the resource option {ignore_option(paths)}"

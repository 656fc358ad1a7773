"""The advice that rules share, worded for the resource that the user wrote: that may be an awsx component."""

import json
from collections.abc import Iterable
from dataclasses import replace

from ..model import SERVICE, TASK_DEFINITION, Finding, Resource, listed, quoted
from ..model.resource_types import CLASSIC_AWSX, PACKAGED_AWSX
from ..provider.versions import Version

REPLACES = "so every `pulumi up` replaces this task definition"
API_REFERENCE = "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/"
GROUP_PORT = "set the target group's `port` to the container's, as with awsx's `defaultTargetGroup: { port }`"
LIVE_IMAGES = "If CI deploys the image, `liveImages` (Python: `live_images`) keeps it, and your other edits still work"


_COMPONENTS = {*PACKAGED_AWSX, *CLASSIC_AWSX}
_MAX_PATHS = 10
_LONGEST_INPUT = 50
_STABLE_CONTAINERS = (
    ". Or wrap the containers in `stableContainers(...)` (Python: `stable_containers`), which does that"
)
# The version of pulumi-aws that each release of awsx brings (pulumi/pulumi-awsx#1347).
_BRINGS = {
    "2.14.0": Version(6, 47, 0),
    "2.17.0": Version(6, 57, 0),
    "2.20.0": Version(6, 66, 2),
    "3.0.0": Version(7, 0, 0),
}


def find_component(resource: Resource) -> str | None:
    """The type of the awsx component that made `resource`. A service makes its task definition through another."""
    component = None
    for parent in reversed(resource.parent_types):
        if parent not in _COMPONENTS:
            break
        component = parent
    return component


def in_terms_of_component(resource: Resource, findings: list[Finding]) -> list[Finding]:
    """Rewords each fix for the awsx component that made the task definition, if one did."""
    component = find_component(resource) if findings and resource.type == TASK_DEFINITION else None
    if not component:
        return findings
    place = "`taskDefinitionArgs`" if component.endswith("Service") else "arguments"

    def worded(finding: Finding) -> Finding:
        helper = _STABLE_CONTAINERS if finding.edits and component in PACKAGED_AWSX else ""
        return replace(finding, fix=f"in awsx's {place}, {finding.fix}{helper}")

    return [each if each.input == "ignoreChanges" else worded(each) for each in findings]


def upgrade_to(version: Version, resource: Resource) -> str:
    if find_component(resource) not in PACKAGED_AWSX:
        return f"upgrade to {version} or later"
    release = next((release for release, brought in _BRINGS.items() if brought >= version), None)
    return f"upgrade awsx to {release} or later" if release else f"upgrade awsx to a release that brings {version}"


def _as_list(paths: Iterable[str]) -> str:
    unique = list(dict.fromkeys(paths))
    strings = [_as_string(path) for path in unique[:_MAX_PATHS]]
    if len(unique) > _MAX_PATHS:
        strings.append("...")
    return ", ".join(strings)


def _as_string(path: str) -> str:
    """Quotes a path as it is written in a program. Below the input's name, it may hold the user's keys."""
    text = json.dumps(path, ensure_ascii=False)
    return text if path.isascii() and path.isalpha() and len(path) < _LONGEST_INPUT else quoted(text)


def ignore_option(paths: Iterable[str]) -> str:
    return f"`ignoreChanges: [{_as_list(paths)}]`"


def through_transforms(child_type: str, paths: Iterable[str]) -> str:
    if child_type == SERVICE:
        option = f"`transforms: [ignoreServiceChanges({_as_list(paths)})]`"
        return f"give the awsx component the option {option} (Python: `ignore_service_changes`)"
    return f"use the awsx component's `transforms` option to give its `{child_type}` child {ignore_option(paths)}"


def made_by_packaged_awsx(resource: Resource) -> bool:
    """Whether its parent is any of awsx's current components, such as a load balancer's."""
    parent = "".join(resource.parent_types[-1:])
    return parent.startswith("awsx:") and not parent.startswith("awsx:x:")


def how_to_ignore(resource: Resource, *inputs: str, noun: str = "service") -> str:
    """Words the advice to add inputs to a resource's `ignoreChanges`.

    What the resource ignores already is not repeated, since another finding may be about just that.
    """
    if resource.program.ignore_changes:
        where = f"of the {noun}"
        if made_by_packaged_awsx(resource):
            where = "in the awsx component's `transforms`" + (
                ", as with `ignoreServiceChanges`" if resource.type == SERVICE else ""
            )
        return f"add {listed(map(json.dumps, inputs))} to the `ignoreChanges` {where}"
    if made_by_packaged_awsx(resource):
        # Before awsx 3.0.1 a policy cannot see the option on the component, so `ignore-changes` cannot say this.
        return f"{through_transforms(resource.type, inputs)}; on the component itself, `ignoreChanges` does nothing"
    return (
        f"give the {'awsx component' if find_component(resource) else noun} the resource option {ignore_option(inputs)}"
    )

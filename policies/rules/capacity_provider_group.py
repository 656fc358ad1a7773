"""Flags a capacity provider's auto scaling group on which Pulumi undoes what ECS does.

ECS tags the group `AmazonECSManaged`, and cluster scaling needs that tag. If the program does not declare it, the first
update after a refresh deletes it. Under managed scaling ECS also sets the group's size, and a `desiredCapacity` in the
program scales it back.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ..model import Context, Example, Finding, Node, Resource, Rule, Stack, quoted
from ..model.resource_types import CAPACITY_PROVIDER, SCALING_GROUP
from ..rulekit.advice import how_to_ignore
from ..rulekit.links import Link, last_part
from ..rulekit.samples import sample

_TAG = "AmazonECSManaged"
_SETTINGS = "autoScalingGroupProvider"


def check(group: Resource, context: Context) -> Iterator[Finding]:
    if not (providers := _providers(context.stack)):
        return
    itself = Link.identify(group)
    itself = replace(itself, values=itself.values | set(filter(None, [group.stored("name").text])))
    provider = next((provider for provider, link in providers if link.meets(itself)), None)
    if provider is None:
        return
    belongs = f'this group belongs to the capacity provider "{quoted(provider.name)}"'
    if _lacks_tag(group["tags"]) and _lacks_tag(group["tagsCollection"]) and not _provider_ignores_tag(group):
        yield group["tags"].finding(
            f"{belongs}, but its `tags` lack `{_TAG}`",
            "ECS adds that tag. After a refresh `pulumi up` deletes it, and cluster scaling needs it",
            f'add the tag `{{key: "{_TAG}", value: "true", propagateAtLaunch: true}}`',
        )
    size = group["desiredCapacity"]
    if size.known and provider[_SETTINGS]["managedScaling"]["status"].text == "ENABLED":
        yield size.finding(
            f"{belongs}, which scales it, but the program sets `{size}`",
            "After a refresh, `pulumi up` scales the instances back",
            f"leave `{size}` out, or {how_to_ignore(group, 'desiredCapacity', noun='group')}",
        )


def _lacks_tag(tags: Node) -> bool:
    return tags.absent or (tags.known and all(tag["key"].known and tag["key"].text != _TAG for tag in tags))


def _provider_ignores_tag(group: Resource) -> bool:
    setting = group.program.ignore_tags
    with suppress(TypeError, ValueError):
        setting = json.loads(setting)  # a provider's settings may arrive as JSON text
    ignored = Node(setting, ("ignoreTags",), {})
    lists = [ignored["keys"], ignored["keyPrefixes"], ignored["key_prefixes"]]  # a Python dict keeps its spelling
    if not all(node.absent or node.known for each in lists for node in (each, *each)):
        return True  # it may
    keys, prefixes, more = ([entry.text or "" for entry in each] for each in lists)
    return _TAG in keys or any(prefix and _TAG.startswith(prefix) for prefix in (*prefixes, *more))


@lru_cache(maxsize=1)
def _providers(stack: Stack) -> list[tuple[Resource, Link]]:
    """Each capacity provider, with the ARN and the name of its group."""
    providers = []
    for provider in stack.resources_of_type(CAPACITY_PROVIDER):
        link = Link.to([provider[_SETTINGS]["autoScalingGroupArn"]], provider.sources(_SETTINGS, SCALING_GROUP))
        providers.append((provider, replace(link, values=link.values | set(map(last_part, link.values)))))
    return providers


_GROUP = {
    "name": "nodes",
    "minSize": 0,
    "maxSize": 5,
    "launchConfiguration": "nodes",
    "availabilityZones": ["us-east-1a"],
}
_TAGS = [{"key": _TAG, "value": "true", "propagateAtLaunch": True}]
_ARN = "arn:aws:autoscaling:us-east-1:123456789012:autoScalingGroup:1:autoScalingGroupName/nodes"
_PROVIDER = sample(
    CAPACITY_PROVIDER, {_SETTINGS: {"autoScalingGroupArn": _ARN, "managedScaling": {"status": "ENABLED"}}}
)

RULE = Rule(
    name="capacity-provider-group",
    description="Pulumi should leave alone what ECS sets on a capacity provider's auto scaling group.",
    title="Capacity providers' groups are left alone",
    level="advisory",
    severity="high",
    tags=("capacity-provider", "drift"),
    why=__doc__,
    scope="stack",
    types=frozenset({SCALING_GROUP}),
    reads=frozenset({CAPACITY_PROVIDER}),
    check=check,
    fix="Declare the tag `AmazonECSManaged`. Under managed scaling, leave `desiredCapacity` out.",
    evidence=(
        "aws/containers-roadmap#1747",
        "hashicorp/terraform-provider-aws#12582",
        "infrablocks/terraform-aws-ecs-cluster#69",
    ),
    example=Example(
        (sample(SCALING_GROUP, {**_GROUP, "desiredCapacity": 2}), _PROVIDER),
        (sample(SCALING_GROUP, {**_GROUP, "tags": _TAGS}), _PROVIDER),
    ),
)

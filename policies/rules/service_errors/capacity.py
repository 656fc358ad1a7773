"""The launch type and the capacity provider strategy."""

from collections.abc import Iterator
from dataclasses import replace

from ...model import Finding, Resource, Stack
from ...model.resource_types import CAPACITY_PROVIDER
from ...rulekit.advice import find_component
from .common import is_empty, is_sent, refused

_MANAGED = "managedInstancesProvider"


def check_launch_type(service: Resource) -> Iterator[Finding]:
    """Flags what cannot stand beside a `launchType`."""
    launch_type, strategy = service["launchType"], service["capacityProviderStrategies"]
    if is_sent(launch_type) and strategy.is_set:  # pf-ecs-service-launch-type-capacity-provider
        fix = f"remove `{launch_type}` or `{strategy}`"
        if find_component(service):  # its current services leave the launch type out beside a strategy
            fix = f"awsx sets `{launch_type}` itself in older releases: upgrade awsx, or remove `{strategy}`"
        yield refused(launch_type, f"`{launch_type}` and `{strategy}` are both set", fix)
    platform = service["platformVersion"]
    if launch_type.text == "EC2" and is_sent(platform):  # pf-ecs-service-platform-version-ec2
        yield refused(
            platform, f"`{platform}` is set on an `EC2` service", f"remove `{platform}`, which is for Fargate"
        )


def check_bases(service: Resource) -> Iterator[Finding]:
    """Flags a second provider with a `base` (pf-ecs-svc-capacity-provider-multiple-base)."""
    strategy = service["capacityProviderStrategies"]
    bases = [entry["base"] for entry in strategy if (entry["base"].number or 0) > 0]
    if len(bases) > 1:
        yield refused(bases[1], f"more than one entry of `{strategy}` has a `base`", "keep `base` on one entry only")


def check_weights(service: Resource) -> Iterator[Finding]:
    """Flags a strategy with no weight (pf-ecs-svc-capacity-provider-zero-weight, which tried two entries)."""
    strategy = service["capacityProviderStrategies"]
    weights = [entry["weight"] for entry in strategy]
    if weights and all(map(is_empty, weights)):
        problem = f"no entry of `{strategy}` has a `weight` above 0"
        yield refused(strategy, problem, "give a capacity provider `weight: 1`", inferred=len(weights) == 1)


def check_managed_instances(service: Resource, stack: Stack) -> Iterator[Finding]:
    """Flags a strategy with more than one Managed Instances provider.

    AWS does not document this. UpdateService refused it in terraform-aws-modules/terraform-aws-ecs#410.
    """
    strategy = service["capacityProviderStrategies"]
    names = {entry["capacityProvider"].text for entry in strategy}
    if len(names) < 2:
        return
    managed = {each.stored("name").text for each in stack.resources_of_type(CAPACITY_PROVIDER) if each[_MANAGED].is_set}
    if len(names & managed - {None}) > 1:
        problem = f"`{strategy}` has more than one Managed Instances provider"
        effect = "ECS refuses to update such a service (inferred), so `pulumi up` stops halfway"
        yield replace(strategy.finding(problem, effect, "keep one, or run a service on each"), inferred=True)

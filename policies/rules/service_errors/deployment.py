"""The deployment controller, the percentages and Availability Zone rebalancing."""

from collections.abc import Iterator

from ...model import Finding, Resource, listed, quoted
from ...rulekit.advice import find_component
from .common import is_empty, is_sent, refused


def check_controller(service: Resource) -> Iterator[Finding]:
    """Flags an input that the deployment controller needs, or does not take."""
    controller = service["deploymentController"]["type"].text
    task, balancers = service["taskDefinition"], service["loadBalancers"]
    if controller == "CODE_DEPLOY" and is_empty(balancers):  # pf-ecs-service-codedeploy-lb
        yield refused(
            balancers, f"a `CODE_DEPLOY` service has no `{balancers}`", f"add a target group to `{balancers}`"
        )
    # pf-ecs-svc-external-with-taskdef, pf-ecs-svc-external-with-load-balancers
    given = [
        name for name, is_set in (("taskDefinition", is_sent(task)), ("loadBalancers", balancers.is_set)) if is_set
    ]
    if controller == "EXTERNAL" and given:
        fix = f"move {listed(given)} to an `aws.ecs.TaskSet`"
        if find_component(service):
            fix = f"use an `aws.ecs.Service`, since awsx always sets `{task}`, and {fix}"
        yield refused(service[given[0]], f"an `EXTERNAL` service sets {listed(given)}", fix)


def check_percentages(service: Resource) -> Iterator[Finding]:
    """Flags percentages that are out of range, or leave no room to replace a task."""
    minimum, maximum = service["deploymentMinimumHealthyPercent"], service["deploymentMaximumPercent"]
    if minimum.number is not None and minimum.number > 100:  # pf-ecs-service-deployment-percent
        problem = f"`{minimum}` is {quoted(minimum.number)}, which is above 100"
        yield refused(minimum, problem, f"set `{minimum}` to 100 or less")
    if maximum.number is None or not _sends_maximum(service):
        return
    if maximum.number < 100:  # pf-ecs-service-deployment-percent
        problem = f"`{maximum}` is {quoted(maximum.number)}, which is below 100"
        yield refused(maximum, problem, f"set `{maximum}` above 100, such as to its default of 200")
    elif maximum.number == 100 and (minimum.absent or minimum.number == 100):  # pf-ecs-svc-min-healthy-over-max-percent
        fix = f"raise `{maximum}`, or set `{minimum}` below its default of 100"
        yield refused(maximum, f"`{maximum}` and `{minimum}` are both 100", fix)


def check_rebalancing(service: Resource) -> Iterator[Finding]:
    """Flags rebalancing on a service that cannot start an extra task."""
    rebalancing, maximum = service["availabilityZoneRebalancing"], service["deploymentMaximumPercent"]
    if rebalancing.text != "ENABLED":
        return
    disable = f"set `{rebalancing}` to `DISABLED`"
    if service["schedulingStrategy"].text == "DAEMON":  # pf-ecs-svc-az-rebalancing-with-daemon
        yield refused(rebalancing, f"`{rebalancing}` is `ENABLED` on a `DAEMON` service", disable)
    elif maximum.number == 100 and _sends_maximum(service):  # docs/ecs.md in radkawar/stackd
        problem = f"`{rebalancing}` is `ENABLED`, and `{maximum}` is 100"
        yield refused(rebalancing, problem, f"raise `{maximum}`, or {disable}")


def _sends_maximum(service: Resource) -> bool:
    """Whether the provider certainly sends `deploymentMaximumPercent`. It drops that of a daemon."""
    scheduling = service["schedulingStrategy"]
    return scheduling.absent or scheduling.text == "REPLICA"

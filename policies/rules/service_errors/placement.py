"""Placement strategies and constraints."""

from collections.abc import Iterator

from ...model import Finding, Node, Resource
from .common import is_empty, is_sent, refused

_PROVIDER_REFUSES = "The provider refuses the service, but only during `pulumi up`, which stops halfway"


def check_strategies(service: Resource) -> Iterator[Finding]:
    """Flags strategies on a service that takes none, or else each `field` that does not suit its type."""
    strategies = service["orderedPlacementStrategies"]
    if strategies.is_set and service["launchType"].text == "FARGATE":
        yield _not_on_fargate(strategies)
    elif strategies.is_set and service["schedulingStrategy"].text == "DAEMON":
        # pf-ecs-svc-daemon-with-placement-strategies
        yield refused(strategies, f"a `DAEMON` service has `{strategies}`", f"remove `{strategies}`")
    else:
        for strategy in strategies:
            yield from _check_field(strategy)


def _check_field(strategy: Node) -> Iterator[Finding]:
    kind, field = strategy["type"].text, strategy["field"]
    if kind == "binpack" and (is_empty(field) or field.text not in (None, "cpu", "memory")):  # pf-ecs-svc-binpack-field
        fix = "set the `field` of a `binpack` strategy to `cpu` or `memory`, in lower case"
        yield field.finding(f"`{field}` is neither `cpu` nor `memory`", _PROVIDER_REFUSES, fix)
    elif kind == "random" and is_sent(field):  # pf-ecs-svc-random-with-field
        yield field.finding(f"`{strategy}` is `random`, and has a `field`", _PROVIDER_REFUSES, f"remove `{field}`")


def check_constraints(service: Resource) -> Iterator[Finding]:
    """Flags constraints on Fargate, or else each `expression` that does not suit its type."""
    constraints = service["placementConstraints"]
    if constraints.is_set and service["launchType"].text == "FARGATE":
        yield _not_on_fargate(constraints)
        return
    for constraint in constraints:  # pf-ecs-svc-placement-constraint-distinct-instance-expression
        if constraint["type"].text == "distinctInstance" and is_sent(expression := constraint["expression"]):
            fix = "move the `expression` to a constraint of the type `memberOf`"
            yield refused(expression, f"`{constraint}` is `distinctInstance`, and has an `expression`", fix)


def _not_on_fargate(placement: Node) -> Finding:
    """Makes the finding for any placement on Fargate (pf-ecs-service-fargate-placement)."""
    return refused(placement, f"a `FARGATE` service has `{placement}`", f"remove `{placement}`, which is for EC2")

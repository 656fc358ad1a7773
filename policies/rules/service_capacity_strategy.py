"""Flags a service that inherits its cluster's default capacity provider strategy.

Given neither a launch type nor a strategy, ECS copies the cluster's default onto the service. After a refresh the
provider takes that for a change. Before pulumi-aws 7.8.0 it replaces the service. From 7.8.0 the run fails and asks for
`forceNewDeployment`, and obeying that redeploys on every refreshed run. awsx's
`useClusterDefaultCapacityProviderStrategy` builds such a service.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ..model import SERVICE, Context, Example, Finding, Node, Resource, Rule, Stack
from ..model.resource_types import CLUSTER, CLUSTER_CAPACITY
from ..provider.versions import UPDATES_CAPACITY_STRATEGY_IN_PLACE
from ..rulekit.advice import how_to_ignore, made_by_packaged_awsx
from ..rulekit.links import Link, cluster_link
from ..rulekit.samples import sample

_STRATEGY = "capacityProviderStrategies"


def check(service: Resource, context: Context) -> Iterator[Finding]:
    controller = service["deploymentController"]["type"]
    states_neither = _is_left_out(service["launchType"]) and _is_left_out(service[_STRATEGY])
    if (
        not states_neither
        or controller.text == "EXTERNAL"
        or controller.unknown
        or not _inherits(service, context.stack)
    ):
        return
    if service.provider_version in UPDATES_CAPACITY_STRATEGY_IN_PLACE:
        effect = (
            "`pulumi up` fails and asks for `forceNewDeployment`, and with that it redeploys on every refreshed run"
        )
    else:
        effect = f"`pulumi up` replaces the service, on {service.provider_version}"
    state = f"state the cluster's default strategy in `{_STRATEGY}`"
    if made_by_packaged_awsx(service):
        state += ", in place of awsx's `useClusterDefaultCapacityProviderStrategy`"
    yield service[_STRATEGY].finding(
        f"this service has neither `launchType` nor `{_STRATEGY}`, so it inherits its cluster's default strategy",
        f"After a refresh, {effect}",
        f"{state}, or {how_to_ignore(service, _STRATEGY)}",
    )


def _is_left_out(node: Node) -> bool:
    return node.absent or (node.known and not node.is_set)


def _inherits(service: Resource, stack: Stack) -> bool:
    if service.output(_STRATEGY).is_set:
        return True
    if service.output("launchType").is_set:  # it was created before the cluster had a default
        return False
    cluster = cluster_link(service, "cluster", stack)
    cluster = replace(cluster, urns=cluster.urns | service.sources("cluster", CLUSTER_CAPACITY))
    return any(cluster.meets(other) for other in _clusters_with_a_default(stack))


@lru_cache(maxsize=1)
def _clusters_with_a_default(stack: Stack) -> list[Link]:
    links = []
    # Before pulumi-aws 6, a cluster could state its default itself.
    for resource in stack.resources_of_type(CLUSTER_CAPACITY, CLUSTER):
        if resource["defaultCapacityProviderStrategies"].is_set:
            link = cluster_link(resource, "name" if resource.type == CLUSTER else "clusterName", stack)
            links.append(replace(link, urns=link.urns | {resource.urn}))
    return links


_SPOT = [{"capacityProvider": "FARGATE_SPOT", "weight": 1}]
_SERVICE = {"cluster": "shop", "taskDefinition": "api:1"}
_DEFAULT = sample(CLUSTER_CAPACITY, {"clusterName": "shop", "defaultCapacityProviderStrategies": _SPOT})

RULE = Rule(
    name="service-capacity-strategy",
    description="A service should state the capacity provider strategy that it would inherit.",
    title="Services state their capacity strategy",
    level="advisory",
    severity="high",
    tags=("service", "perpetual-diff"),
    why=__doc__,
    scope="stack",
    types=frozenset({SERVICE}),
    reads=frozenset({CLUSTER, CLUSTER_CAPACITY}),
    check=check,
    fix="State the cluster's default in `capacityProviderStrategies`, or ignore changes to that input.",
    evidence=(
        "hashicorp/terraform-provider-aws#44776",
        "hashicorp/terraform-provider-aws#22823",
        "hashicorp/terraform-provider-aws#11351",
        "pulumi/pulumi-aws#5903",
    ),
    example=Example((sample(SERVICE, _SERVICE), _DEFAULT), (sample(SERVICE, {**_SERVICE, _STRATEGY: _SPOT}), _DEFAULT)),
)

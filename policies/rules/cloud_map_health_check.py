"""Flags a Cloud Map service whose `healthCheckCustomConfig` has a `failureThreshold` other than 1.

Cloud Map always stores 1, and the provider sends nothing at all for an empty block. Either way the block reads back
otherwise, and the service is replaced on every run. Deleting it fails while tasks are registered. The SDK's warning
that `failureThreshold` is deprecated leads people to the empty block.
"""

from collections.abc import Iterator
from typing import Any

from ..model import Context, Finding, Resource, Rule
from ..model.resource_types import CLOUD_MAP_SERVICE
from ..rulekit.samples import example, sample

_BLOCK = "healthCheckCustomConfig"
_GUIDE = "https://docs.aws.amazon.com/cloud-map/latest/dg/services-health-checks.html"
_LOSS = "Without the block, Cloud Map routes traffic to every registered task, healthy or not"


def check(service: Resource, _: Context) -> Iterator[Finding]:
    block = service[_BLOCK]
    threshold = block["failureThreshold"]
    if not block.known or threshold.number == 1 or not (threshold.absent or threshold.known):
        return
    problem, fix = f"`{threshold}` is not 1", "write `failureThreshold: 1`"
    if not threshold.is_set:
        problem = f"`{block}` has no `failureThreshold`"
        if service.outputs and not service.output(_BLOCK).is_set and service.output("arn").known:
            fix = f"remove `{block}`. The service was created without it, so writing 1 would replace it once more"
        else:
            fix += f". If the service was already created like this, remove `{block}`: writing 1 replaces it once more"
        fix += f". {_LOSS}"
    consequence = (
        "It reads back otherwise, so every `pulumi up` replaces this Cloud Map service, "
        "which fails while tasks are registered"
    )
    yield threshold.finding(problem, consequence, fix)


def _with_block(block: dict[str, Any]) -> Resource:
    dns = {"namespaceId": "ns-1", "dnsRecords": [{"type": "A", "ttl": 10}]}
    return sample(CLOUD_MAP_SERVICE, {"dnsConfig": dns, _BLOCK: block})


RULE = Rule(
    name="cloud-map-health-check",
    description="A Cloud Map custom health check should have a failure threshold of 1.",
    title="Cloud Map health checks as they are stored",
    level="advisory",
    severity="high",
    tags=("cloud-map", "perpetual-diff"),
    why=__doc__,
    types=frozenset({CLOUD_MAP_SERVICE}),
    check=check,
    fix=f"""Write `failureThreshold: 1`. If the service was already created with an empty block, that replaces it once
    more, and removing the block does not. {_LOSS}.""",
    evidence=(*(f"hashicorp/terraform-provider-aws#{number}" for number in (44285, 35559, 37955)), _GUIDE),
    example=example(_with_block({}), _with_block({"failureThreshold": 1})),
)

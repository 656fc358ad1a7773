"""Flags an autoscaled service on which Pulumi still manages `desiredCount`.

This stack policy matches each service with the Application Auto Scaling targets of the same stack. After a refresh,
Pulumi sets the count back to `desiredCount`. Leaving that out is no cure, since it then means 0. A target whose
minimum and maximum both equal `desiredCount` cannot move it, and is not flagged.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ..model import SCALING_TARGET, SERVICE, Context, Example, Finding, Resource, Rule, Stack, quoted
from ..rulekit.advice import how_to_ignore
from ..rulekit.links import last_part
from ..rulekit.samples import sample


def check(service: Resource, context: Context) -> Iterator[Finding]:
    if (target := _find_target(service, context.stack)) and not _is_fixed(service, target):
        count = service["desiredCount"]
        yield count.finding(
            f'the target "{quoted(target.name)}" scales this service, but Pulumi still manages `{count}`',
            "After a refresh, `pulumi up` resets the number of tasks"
            + (" to 0, since the program leaves it out" if count.absent else ""),
            how_to_ignore(service, "desiredCount"),
        )


def _is_fixed(service: Resource, target: Resource) -> bool:
    """Whether the target leaves the count no room to move, as with SST's default."""
    counts = {service["desiredCount"].number, target["minCapacity"].number, target["maxCapacity"].number}
    return len(counts) == 1 and None not in counts


def _find_target(service: Resource, stack: Stack) -> Resource | None:
    """Finds the scaling target of a service, if the stack has one."""
    targets, own_id = _targets(stack), _resource_id(service)
    if own_id in targets:
        return targets[own_id][0]
    # In a first preview the ids are not known yet. A target whose id is built from this service is for this service.
    built_from_it = targets.get(service.urn, ())
    return next((target for target in built_from_it if not (own_id and target.stored("resourceId").known)), None)


@lru_cache(maxsize=1)
def _targets(stack: Stack) -> dict[str | None, list[Resource]]:
    """Indexes the scaling targets by their `resourceId`, and by the URN of each resource that it is built from."""
    targets: dict[str | None, list[Resource]] = defaultdict(list)
    for target in stack.resources_of_type(SCALING_TARGET):
        if target["serviceNamespace"].text in ("ecs", None):
            for key in filter(
                None, (target.stored("resourceId").text, *target.program.dependencies.get("resourceId", ()))
            ):
                targets[key].append(target)
    return dict(targets)


def _resource_id(service: Resource) -> str | None:
    name, cluster = service.stored("name").text, service.stored("cluster")
    cluster_name = "default" if cluster.absent else cluster.text
    return f"service/{last_part(cluster_name)}/{name}" if name and cluster_name else None


_SERVICE = {"name": "api", "cluster": "shop", "taskDefinition": "api:1", "desiredCount": 2}
_TARGET = sample(SCALING_TARGET, {"serviceNamespace": "ecs", "resourceId": "service/shop/api"})

RULE = Rule(
    name="service-autoscaling",
    description="Pulumi should leave the task count of an autoscaled service alone.",
    title="Autoscaled task counts are left alone",
    level="advisory",
    severity="high",
    scope="stack",
    types=frozenset({SERVICE}),
    reads=frozenset({SCALING_TARGET}),
    tags=("service", "drift"),
    why=__doc__,
    check=check,
    fix="Ignore changes to `desiredCount`. On an awsx service, use `ignoreServiceChanges`.",
    evidence=("https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/ecs/service.go",),
    example=Example((sample(SERVICE, _SERVICE), _TARGET), (sample(SERVICE, _SERVICE, "desiredCount"), _TARGET)),
)

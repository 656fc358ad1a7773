"""Load balancers, and the role with which ECS registers tasks in them."""

from collections.abc import Iterator

from ...model import Finding, Resource
from .common import is_empty, is_sent, refused
from .sent import is_new


def check_targets(service: Resource) -> Iterator[Finding]:
    """Flags an entry with two kinds of load balancer (pf-ecs-service-lb-target-exclusive)."""
    for entry in service["loadBalancers"]:
        if is_sent(entry["targetGroupArn"]) and is_sent(classic := entry["elbName"]):
            fix = "remove `elbName`, which is only for a Classic Load Balancer"
            yield refused(classic, f"`{entry}` has both `targetGroupArn` and `elbName`", fix)


def check_role(service: Resource) -> Iterator[Finding]:
    """Flags an `iamRole` on a service that must use the service-linked role."""
    role = service["iamRole"]
    # The role is sent only to create the service. An import writes the one that ECS chose into the program.
    is_stored = not is_new(service) and role.value == service.output("iamRole").value
    if not is_sent(role) or is_stored:
        return
    fix = f"remove `{role}`, so that ECS uses its service-linked role"
    # pf-ecs-svc-role-with-awsvpc, hashicorp/terraform-provider-aws#4657
    if is_sent(service["networkConfiguration"]):
        yield refused(role, f"`{role}` and `networkConfiguration` are both set", fix)
    elif is_empty(service["loadBalancers"]):  # pf-ecs-svc-role-without-load-balancers
        yield refused(role, f"`{role}` is set, and there are no `loadBalancers`", fix)

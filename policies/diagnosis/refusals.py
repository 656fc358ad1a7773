"""Finds the updates of a service that ECS refuses. Only the deployed side shows them, so no policy can."""

from collections.abc import Collection, Iterator, Sequence

from ..model import Resource, listed
from ..model.quoting import quoted_name
from ..readers import Step
from ..rulekit.advice import how_to_ignore
from .fates import NEVER_SENT, is_deployed_by_ecs, registers_a_revision
from .result import Located, ServiceWarning

# From the documentation of UpdateService, and hashicorp/terraform-provider-aws#8005.
_OWNED_BY_THE_CONTROLLER = ("networkConfiguration", "taskDefinition", "loadBalancers", "platformVersion")
_HALFWAY = "so `pulumi up` stops halfway"


def find_refused_updates(step: Step, changed: Collection[str], tasks: Sequence[Step]) -> Iterator[ServiceWarning]:
    """`changed` holds the inputs that surely change, and `tasks` the task definitions that the service runs."""
    if step.operation != "update" or not step.old:
        return
    service, deployed = step.new, step.old
    sent = [name for name in changed if name not in NEVER_SENT and not service.ignores(name)]
    if "deploymentController" not in sent:  # nothing is known of an update that changes the controller too
        yield from _refused_under_a_controller(service, sent)
    if "taskDefinition" in sent and is_deployed_by_ecs(service):
        for task in filter(registers_a_revision, tasks):
            yield from _changed_app_protocols(service, deployed, task)
    if "deploymentMaximumPercent" in sent:
        yield from _no_room_to_rebalance(service, deployed)


def warn_of_finding(service: Resource, found: Located) -> ServiceWarning:
    """The warning for a finding of `service-errors` or `registration-errors` that this run brings in."""
    finding = found.finding
    container = "" if finding.container is None else f'in the container "{quoted_name(finding.container)}", '
    what = "it" if found.resource.urn == service.urn else "its task definition"
    message = f"ECS will refuse {what}: {container}{finding.problem}"
    return ServiceWarning("refused", service, found.resource, finding.problem, message, finding.advice, finding=found)


def _refused(service: Resource, brief: str, reason: str, fix: str) -> ServiceWarning:
    return ServiceWarning("refused", service, service, brief, f"ECS will refuse this update, {_HALFWAY}: {reason}", fix)


def _refused_under_a_controller(service: Resource, sent: Collection[str]) -> Iterator[ServiceWarning]:
    controller = service["deploymentController"]["type"].text
    if is_deployed_by_ecs(service):
        return
    if owned := [name for name in _OWNED_BY_THE_CONTROLLER if name in sent]:
        owner, through = ("CodeDeploy", "a CodeDeploy deployment")
        if controller == "EXTERNAL":
            owner, through = ("the external controller", "a task set")
        brief = f"{owner} owns {listed(owned)}"
        yield _refused(
            service, brief, brief, f"make the change through {through}, and {how_to_ignore(service, *owned)}"
        )
    # The provider sends the flag with every update: hashicorp/terraform-provider-aws#13473.
    elif sent and controller == "CODE_DEPLOY" and service["forceNewDeployment"].value is True:
        brief = "`forceNewDeployment` is not allowed under CodeDeploy"
        yield _refused(service, brief, f"{brief}, and every update sends it", "remove `forceNewDeployment`")


def _changed_app_protocols(service: Resource, deployed: Resource, task: Step) -> Iterator[ServiceWarning]:
    """A port that Service Connect publishes cannot get another `appProtocol`: aws/containers-roadmap#2378."""
    if not task.before_refresh:
        return
    published = _published_ports(deployed) & _published_ports(service)
    before, after = (_app_protocols(each) for each in (task.before_refresh, task.new))
    for port in sorted(published & before.keys() & after.keys()):
        if after[port] and after[port] != before[port]:
            name = f'"{quoted_name(port)}"' if not task.new.decoded.is_secret else "a port"
            yield _refused(
                service,
                f"the `appProtocol` of {name} changes under Service Connect",
                f"the `appProtocol` of {name} changes, and the service publishes that port through Service Connect",
                "keep the `appProtocol` as it is, or make the service again, as with `pulumi up --replace`",
            )


def _published_ports(service: Resource) -> set[str]:
    connect = service["serviceConnectConfiguration"]
    names = (each["portName"].text for each in connect["services"])
    return set(filter(None, names)) if connect["enabled"].value is True else set()


def _app_protocols(task: Resource) -> dict[str, str | None]:
    """The `appProtocol` of each named port. A port is left out if that is not known."""
    mappings = (mapping for container in task.containers for mapping in container["portMappings"])
    return {
        name: mapping["appProtocol"].text or None
        for mapping in mappings
        if (name := mapping["name"].text) and (mapping["appProtocol"].absent or mapping["appProtocol"].known)
    }


def _no_room_to_rebalance(service: Resource, deployed: Resource) -> Iterator[ServiceWarning]:
    """ECS turns rebalancing on by default, and then needs a maximum above 100: hashicorp/terraform-provider-aws#44117.

    Where the program states `ENABLED` itself, `service-errors` reports it.
    """
    is_inherited = service["availabilityZoneRebalancing"].absent
    is_rebalanced = deployed.output("availabilityZoneRebalancing").text == "ENABLED"
    if is_inherited and is_rebalanced and service["deploymentMaximumPercent"].number == 100:
        yield _refused(
            service,
            "rebalancing needs a `deploymentMaximumPercent` above 100",
            "`deploymentMaximumPercent` becomes 100, while ECS has `availabilityZoneRebalancing` turned on",
            "set `availabilityZoneRebalancing` to `DISABLED` in the same update",
        )

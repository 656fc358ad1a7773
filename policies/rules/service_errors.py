"""Flags what ECS refuses when the service is created, mostly because it disagrees with its task definition.

These mistakes pass a preview, and stop `pulumi up` halfway. The service names a container, port or `portName` that the
task does not have; its load balancer or `networkConfiguration` does not suit the network mode; or its registry has both
a port and a container. Two Managed Instances providers in one strategy are inferred from one report. Only a task
definition of the same stack is compared, and not if the service pins another revision or ignores `taskDefinition`.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..ecs.task_fields import read_port_range
from ..model import SERVICE, TASK_DEFINITION, Context, Example, Finding, Node, Opaque, Resource, Rule, Stack, quoted
from ..model.resource_types import CAPACITY_PROVIDER, TARGET_GROUPS
from ..rulekit.advice import GROUP_PORT, made_by_packaged_awsx
from ..rulekit.links import find_target_groups, task_run_by
from ..rulekit.samples import LOAD_BALANCING, sample, sample_task

_MANAGED = "managedInstancesProvider"


def check(service: Resource, context: Context) -> Iterator[Finding]:
    controller = service["deploymentController"]["type"]
    if controller.text == "EXTERNAL" or controller.unknown or service.ignores("taskDefinition"):
        return
    yield from _registry(service["serviceRegistries"])
    yield from _managed_instances(service, context.stack)
    if task := task_run_by(service, context.stack):
        yield from _network(service, task, context.stack)
        if task.decoded.sent and all(container["name"].known for container in task.containers):
            yield from _load_balancers(service, task, context.stack)
            yield from _port_names(service, task)
            yield from _registered_container(service, task)


def _refused(node: Node, problem: str, fix: str) -> Finding:
    return node.finding(problem, "ECS refuses the service, so `pulumi up` stops halfway", fix)


def _named(task: Resource) -> str:
    return f'the task definition "{quoted(task.name)}"'


def _registry(registry: Node) -> Iterator[Finding]:
    if registry["port"].is_set and (registry["containerName"].is_set or registry["containerPort"].is_set):
        fix = "give either `port`, or `containerName` with `containerPort`"
        yield _refused(registry["port"], f"`{registry}` has both a `port` and a container", fix)


def _registered_container(service: Resource, task: Resource) -> Iterator[Finding]:
    name = service["serviceRegistries"]["containerName"]
    if name.text and all(container["name"].text != name.text for container in task.containers):
        yield _no_such_container(name, task)


def _no_such_container(name: Node, task: Resource) -> Finding:
    return _refused(name, f"`{name}` names no container of {_named(task)}", "write the container's `name`")


def _managed_instances(service: Resource, stack: Stack) -> Iterator[Finding]:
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


def _network(service: Resource, task: Resource, stack: Stack) -> Iterator[Finding]:
    mode, network = task["networkMode"], service["networkConfiguration"]
    if not (mode.known or mode.absent):
        return
    awsvpc = mode.text == "awsvpc"
    uses = f"{_named(task)} {'uses' if awsvpc else 'does not use'} `awsvpc`"
    if awsvpc and network.absent:
        yield _refused(network, f"{uses}, but the service has no `{network}`", "add it, with the subnets")
    elif not awsvpc and network.is_set:
        fix = "remove it, or set the task's `networkMode` to `awsvpc`"
        yield _refused(network, f"{uses}, but the service has a `{network}`", fix)
    balancers = service["loadBalancers"]
    for classic in (entry["elbName"] for entry in balancers if awsvpc and entry["elbName"].is_set):
        fix = "use a target group of an Application or Network Load Balancer"
        yield _refused(classic, f"{uses}, but `{classic}` names a Classic Load Balancer", fix)
    for reference in [balancers] if balancers.unknown else [entry["targetGroupArn"] for entry in balancers]:
        groups = find_target_groups(service, reference, stack)
        types = [group["targetType"] for group in groups]
        # While the ARN is unknown it may be any of these groups, so all of them must be wrong.
        if groups and all((each.known or each.absent) and (each.text == "ip") != awsvpc for each in types):
            kind = f'the type of the target group "{quoted(groups[0].name)}" is {"not " if awsvpc else ""}`ip`'
            fix = f"set the target group's `targetType` to `{'ip' if awsvpc else 'instance'}`"
            yield _refused(reference, f"{uses}, but {kind}", fix)


def _load_balancers(service: Resource, task: Resource, stack: Stack) -> Iterator[Finding]:
    balancers, by_awsx = service["loadBalancers"], made_by_packaged_awsx(service)
    containers = {container["name"].text: container for container in task.containers}
    for entry in balancers:
        name, port = entry["containerName"], entry["containerPort"]
        if name.text and name.text not in containers:
            yield _no_such_container(name, task)
        elif name.text and port.number and not _may_map(containers[name.text], port.number):
            fix = "write a `containerPort` of that container, or add a mapping to it"
            problem = f"`{port}` is {quoted(port.number)}, which that container of {_named(task)} does not map"
            yield _refused(port, problem, f"{fix}. If awsx wrote this entry, {GROUP_PORT}" if by_awsx else fix)
    # awsx makes the whole list from the target groups, so it is unknown until they exist.
    for group in find_target_groups(service, balancers, stack) if by_awsx and balancers.unknown else ():
        number = group["port"].number
        if number and not any(_may_map(container, number) for container in containers.values()):
            problem = (
                f'awsx gives `{balancers}` the port of the target group "{quoted(group.name)}" (inferred). '
                f"That is {quoted(number)}, which no container maps"
            )
            yield replace(_refused(balancers, problem, GROUP_PORT), inferred=True)


def _may_map(container: Node, port: int) -> bool:
    mappings = container["portMappings"]
    if not (mappings.known or mappings.absent):
        return True
    for mapping in mappings:
        single, many = mapping["containerPort"], mapping["containerPortRange"]
        bounds = read_port_range(many.text)
        is_unclear = not (single.known or single.absent) or not (bounds or many.absent)
        if is_unclear or single.number == port or (bounds and bounds[0] <= port <= bounds[1]):
            return True
    return False


def _port_names(service: Resource, task: Resource) -> Iterator[Finding]:
    connect = service["serviceConnectConfiguration"]
    lists = [container["portMappings"] for container in task.containers]
    names = [mapping["name"] for mappings in lists for mapping in mappings]
    if not all(node.known or node.absent for node in (*lists, *names)):
        return
    given = {name.text for name in names}
    connected = connect["services"] if connect["enabled"].value is True else ()
    for entry in (*connected, *service["vpcLatticeConfigurations"]):
        if (port := entry["portName"]).text and port.text not in given:
            yield _refused(port, f"`{port}` names no port mapping of {_named(task)}", "give the mapping that `name`")


def _with_port(port: int) -> tuple[Resource, ...]:
    group = f"{LOAD_BALANCING}targetgroup/web/1"
    balancers = [{"targetGroupArn": group, "containerName": "web", "containerPort": port}]
    task = sample_task({"portMappings": [{"containerPort": 8080}]})
    service = sample(SERVICE, {"taskDefinition": Opaque.UNKNOWN, "loadBalancers": balancers})
    return service.with_program(dependencies={"taskDefinition": (task.urn,)}), task


RULE = Rule(
    name="service-errors",
    description="ECS should be able to create the service.",
    title="ECS can create the service",
    level="advisory",
    severity="high",
    tags=("service", "validity"),
    why=__doc__,
    scope="stack",
    types=frozenset({SERVICE}),
    reads=frozenset({TASK_DEFINITION, CAPACITY_PROVIDER, *TARGET_GROUPS}),
    check=check,
    fix="Make the service, its task definition and its target groups agree, as the finding says.",
    evidence=(
        "aws/amazon-ecs-agent#1276",
        "pulumi/pulumi-aws#3095",
        "pulumi/pulumi-awsx#1172",
        "hashicorp/terraform-provider-aws#11723",
        "cisagov/crossfeed#2371",
        "cloudposse/terraform-aws-ecs-alb-service-task#22",
        "pulumi/pulumi-awsx#1168",
        "theopensystemslab/planx-new#4476",
        "terraform-aws-modules/terraform-aws-ecs#410",
    ),
    example=Example(_with_port(80), _with_port(8080)),
)

"""Where a service disagrees with its task definition."""

from collections.abc import Iterator
from dataclasses import replace

from ...ecs.task_fields import read_port_range
from ...model import Finding, Node, Resource, Stack, quoted
from ...model.quoting import quoted_name
from ...rulekit.advice import GROUP_PORT, made_by_packaged_awsx
from ...rulekit.links import find_target_groups
from .common import is_empty, is_sent, refused


def check_against(service: Resource, task: Resource, stack: Stack) -> Iterator[Finding]:
    """Compares a service with the task definition that it is going to run."""
    yield from _check_network(service, task, stack)
    yield from _check_volume(service, task)
    yield from _check_restart_policies(service, task)
    if task.decoded.sent and all(container["name"].known for container in task.containers):
        yield from _check_load_balancers(service, task, stack)
        yield from _check_port_names(service, task)
        yield from _check_registered_container(service, task)


def _check_network(service: Resource, task: Resource, stack: Stack) -> Iterator[Finding]:
    """Flags a network configuration or a load balancer that does not suit the task's network mode."""
    mode, network = task["networkMode"], service["networkConfiguration"]
    if not (mode.known or mode.absent):
        return
    awsvpc = mode.text == "awsvpc"
    uses = f"{_named(task)} {'uses' if awsvpc else 'does not use'} `awsvpc`"
    if awsvpc and network.absent:
        yield refused(network, f"{uses}, but the service has no `{network}`", "add it, with the subnets")
    elif not awsvpc and network.is_set:
        fix = "remove it, or set the task's `networkMode` to `awsvpc`"
        yield refused(network, f"{uses}, but the service has a `{network}`", fix)
    balancers = service["loadBalancers"]
    for classic in (entry["elbName"] for entry in balancers if awsvpc and _is_classic(entry)):
        fix = "use a target group of an Application or Network Load Balancer"
        yield refused(classic, f"{uses}, but `{classic}` names a Classic Load Balancer", fix)
    for reference in [balancers] if balancers.unknown else [entry["targetGroupArn"] for entry in balancers]:
        groups = find_target_groups(service, reference, stack)
        types = [group["targetType"] for group in groups]
        # While the ARN is unknown it may be any of these groups, so all of them must be wrong.
        if groups and all((each.known or each.absent) and (each.text == "ip") != awsvpc for each in types):
            kind = f'the type of the target group "{quoted(groups[0].name)}" is {"not " if awsvpc else ""}`ip`'
            fix = f"set the target group's `targetType` to `{'ip' if awsvpc else 'instance'}`"
            yield refused(reference, f"{uses}, but {kind}", fix)


def _check_load_balancers(service: Resource, task: Resource, stack: Stack) -> Iterator[Finding]:
    """Flags a load balancer whose container or port the task does not have."""
    balancers, by_awsx = service["loadBalancers"], made_by_packaged_awsx(service)
    containers = {container["name"].text: container for container in task.containers}
    for entry in balancers:
        name, port = entry["containerName"], entry["containerPort"]
        if name.text and name.text not in containers:
            yield _no_such_container(name, task)
        elif name.text and port.number and not _may_map(containers[name.text], port.number):
            fix = "write a `containerPort` of that container, or add a mapping to it"
            problem = f"`{port}` is {quoted(port.number)}, which that container of {_named(task)} does not map"
            yield refused(port, problem, f"{fix}. If awsx wrote this entry, {GROUP_PORT}" if by_awsx else fix)
    # awsx makes the whole list from the target groups, so it is unknown until they exist.
    for group in find_target_groups(service, balancers, stack) if by_awsx and balancers.unknown else ():
        number = group["port"].number
        if number and not any(_may_map(container, number) for container in containers.values()):
            problem = (
                f'awsx gives `{balancers}` the port of the target group "{quoted(group.name)}" (inferred). '
                f"That is {quoted(number)}, which no container maps"
            )
            yield replace(refused(balancers, problem, GROUP_PORT), inferred=True)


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


def _check_port_names(service: Resource, task: Resource) -> Iterator[Finding]:
    """Flags a `portName` that no port mapping has."""
    connect = service["serviceConnectConfiguration"]
    lists = [container["portMappings"] for container in task.containers]
    names = [mapping["name"] for mappings in lists for mapping in mappings]
    if not all(node.known or node.absent for node in (*lists, *names)):
        return
    given = {name.text for name in names}
    connected = connect["services"] if connect["enabled"].value is True else ()
    for entry in (*connected, *service["vpcLatticeConfigurations"]):
        if (port := entry["portName"]).text and port.text not in given:
            yield refused(port, f"`{port}` names no port mapping of {_named(task)}", "give the mapping that `name`")


def _check_registered_container(service: Resource, task: Resource) -> Iterator[Finding]:
    """Flags a registry whose container the task does not have."""
    name = service["serviceRegistries"]["containerName"]
    if name.text and all(container["name"].text != name.text for container in task.containers):
        yield _no_such_container(name, task)


def _no_such_container(name: Node, task: Resource) -> Finding:
    return refused(name, f"`{name}` names no container of {_named(task)}", "write the container's `name`")


def _is_classic(balancer: Node) -> bool:
    """Whether an entry names only a Classic Load Balancer. One with a target group too has a finding of its own."""
    return balancer["elbName"].is_set and not is_sent(balancer["targetGroupArn"])


def _check_volume(service: Resource, task: Resource) -> Iterator[Finding]:
    """Flags a volume configuration that no volume waits for (pf-ecs-svc-ebs-name-not-in-taskdef)."""
    name, volumes = service["volumeConfiguration"]["name"], task["volumes"]
    if not is_sent(name) or not (volumes.known or volumes.absent):
        return
    waiting = {volume["name"].text for volume in volumes if not is_empty(volume["configureAtLaunch"])}
    if not waiting or (name.text and waiting.isdisjoint({None, name.text})):
        problem = f"`{name}` names no volume of {_named(task)} that has `configureAtLaunch`"
        yield refused(name, problem, "give the task a volume of that name with `configureAtLaunch: true`, and mount it")


def _check_restart_policies(service: Resource, task: Resource) -> Iterator[Finding]:
    """Flags a restart policy in a Windows task on Fargate (terraform-aws-modules/terraform-aws-ecs#317)."""
    system = task["runtimePlatform"]["operatingSystemFamily"].text or ""
    if not (system.startswith("WINDOWS") and _runs_on_fargate(service)):
        return
    restarted = [each for each in task.containers if each["restartPolicy"]["enabled"].value is True]
    if restarted:
        names = ", ".join(f'"{quoted_name(each.container_name or "")}"' for each in restarted)
        problem = f"{_named(task)} enables `restartPolicy`, which Fargate lacks on Windows"
        yield refused(service["taskDefinition"], problem, f"remove `restartPolicy` from {names} in the task definition")


def _runs_on_fargate(service: Resource) -> bool:
    providers = {entry["capacityProvider"].text for entry in service["capacityProviderStrategies"]}
    return service["launchType"].text == "FARGATE" or not providers.isdisjoint({"FARGATE", "FARGATE_SPOT"})


def _named(task: Resource) -> str:
    return f'the task definition "{quoted(task.name)}"'

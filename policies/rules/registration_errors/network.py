"""Port mappings, the proxy, and the settings that a network mode excludes."""

from collections.abc import Iterator

from ...ecs.task_fields import read_port_range
from ...jsontext import OBJECTS
from ...model import Finding, Node, Resource, quoted
from ...rulekit.advice import GROUP_PORT, made_by_packaged_awsx
from .common import differs_from, has_every_container, is_sent, is_unset, read_name, refused, repeats

# labd/ecs-deplojo#26, aws-observability/aws-otel-collector#1359, marqo-ai/marqo#230, badmintoncryer/cdk-preflight
_EXCLUDED = {
    "hostname": "remove it",
    "links": "remove it; the containers of a task reach each other on `localhost`",
    "extraHosts": "remove it",
    "dnsServers": "remove it",
    "disableNetworking": "remove it",
}


def check_ports(task: Resource) -> Iterator[Finding]:
    """Flags port mappings that ECS refuses.

    In bridge mode, the same `containerPort` twice is accepted (aws/aws-cli#7288).
    """
    mode, sound = task["networkMode"].text, []
    for container in task.containers:
        mappings = list(container["portMappings"])
        for mapping in mappings:
            if fault := _fault(mapping, mode, made_by_packaged_awsx(task)):
                yield fault
            else:
                sound.append(mapping)
        yield from _ranges(mappings)
    shared = list(_shared_container_ports(sound)) if mode == "awsvpc" else []
    for mapping in shared:
        port = mapping["containerPort"]
        problem = (
            f"{port} is {quoted(port.number)}, as in another container, and in `awsvpc` mode they share their ports"
        )
        yield refused(port, problem, "give each container its own port")
    reported = {mapping.address for mapping in shared}
    others = [mapping for mapping in sound if mapping.address not in reported]
    for mapping in repeats(others, _fixed_host_port):  # aws/amazon-ecs-agent#1220
        port = mapping["hostPort"]
        yield refused(port, f"{port} is {quoted(port.number)}, which this task already maps", "use each host port once")
    for mapping in repeats(sound, read_name):
        yield refused(mapping["name"], f"{mapping} has the name of another mapping", "give each mapping its own")


def _fault(mapping: Node, mode: str | None, by_awsx: bool) -> Finding | None:
    port, host_port, port_range = mapping["containerPort"], mapping["hostPort"], mapping["containerPortRange"]
    if port_range.is_set and (port.is_set or host_port.is_set):
        return refused(port_range, f"{mapping} has both a range and a single port", "give one or the other")
    if is_unset(port_range) and (port.absent or port.number == 0):
        return refused(port, f"{mapping} has no `containerPort`", "set it, or `containerPortRange`")
    if mode in ("awsvpc", "host") and port.number and host_port.number and port.number != host_port.number:
        fix = f'write `"hostPort": {quoted(port.number)}`'
        if by_awsx:  # pulumi/pulumi-awsx#894
            fix = (
                f"awsx takes `hostPort` from the mapping's target group, so {GROUP_PORT}. "
                f"Writing `hostPort` would only move the failure to the service. Without a target group, {fix}"
            )
        return refused(
            host_port,
            f"{host_port} is {quoted(host_port.number)}, but in `{mode}` mode it must equal `containerPort`",
            fix,
        )
    return None


def _protocol(mapping: Node) -> str | None:
    protocol = mapping["protocol"]
    return "tcp" if is_unset(protocol) else protocol.text


def _shared_container_ports(mappings: list[Node]) -> Iterator[Node]:
    """Finds the mappings whose container port an earlier container uses too (aws/copilot-cli#3768)."""
    owners: dict[tuple[int, str], object] = {}
    for mapping in mappings:
        port, protocol, container = mapping["containerPort"].number, _protocol(mapping), mapping.address[0]
        if port and protocol and owners.setdefault((port, protocol), container) != container:
            yield mapping


def _fixed_host_port(mapping: Node) -> tuple[int, str] | None:
    port, protocol = mapping["hostPort"].number, _protocol(mapping)
    return (port, protocol) if port and protocol else None


def _ranges(mappings: list[Node]) -> Iterator[Finding]:
    ranges = []
    for mapping in mappings:
        node = mapping["containerPortRange"]
        if bounds := read_port_range(node.text):
            first, last = bounds
            if first >= last:
                yield refused(node, f"{node} does not ascend", "write the lower port first")
            elif protocol := _protocol(mapping):
                ranges.append((first, last, protocol, node))
    taken_up_to: dict[str, int] = {}
    for first, last, protocol, node in sorted(ranges, key=lambda entry: entry[0]):
        if first <= taken_up_to.get(protocol, -1):
            yield refused(node, f"{node} overlaps another range", "use each port once")
        taken_up_to[protocol] = max(last, taken_up_to.get(protocol, -1))


def check_networking(task: Resource) -> Iterator[Finding]:
    """Flags what a container may not set under awsvpc, where the whole task shares one network stack."""
    if task["networkMode"].text == "awsvpc":
        for container in task.containers:
            for name, fix in _EXCLUDED.items():
                if (node := container[name]).is_set:
                    yield refused(node, f"{node} is not supported in `awsvpc` mode", fix)


def check_proxy(task: Resource) -> Iterator[Finding]:
    """Flags a proxy outside `awsvpc` mode, or without its ingress port.

    From cdk-preflight's proxy-configuration-awsvpc-required and proxy-configuration-missing-required-props. That the
    other properties are required is only documented, so they are not checked.
    """
    proxy = task["proxyConfiguration"]
    if not is_sent(proxy):
        return
    if differs_from(task["networkMode"], "awsvpc"):
        fix = f"set `networkMode` to `awsvpc`, or remove `{proxy}`"
        yield refused(proxy, f"`{proxy}` needs the network mode `awsvpc`", fix)
    properties = proxy["properties"]
    keys = properties.value if isinstance(properties.value, OBJECTS) else ()
    has_unknown_key = task.placeholders and any(task.placeholders.usual.search(key) for key in keys)
    if properties["ProxyIngressPort"].absent and not has_unknown_key and has_every_container(task):
        fix = f"set `ProxyIngressPort` in `{properties}`"
        yield refused(properties, f"`{properties}` has no `ProxyIngressPort`", fix)

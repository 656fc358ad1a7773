"""Port mappings, and the settings that a network mode excludes."""

import re
from collections.abc import Iterator

from ...model import Finding, Node, Resource
from .common import is_unset, name_of, refused, repeats

_RANGE = re.compile(r"(\d{1,5})-(\d{1,5})", re.ASCII)
# labd/ecs-deplojo#26, aws-observability/aws-otel-collector#1359, marqo-ai/marqo#230, badmintoncryer/cdk-preflight
_EXCLUDED = {
    "hostname": "remove it",
    "links": "remove it; the containers of a task reach each other on `localhost`",
    "extraHosts": "remove it",
    "dnsServers": "remove it",
    "disableNetworking": "remove it",
}


def check_ports(task: Resource) -> Iterator[Finding]:
    """In bridge mode, the same `containerPort` twice is accepted (aws/aws-cli#7288)."""
    mode, sound = task["networkMode"].text, []
    for container in task.containers:
        mappings = list(container["portMappings"])
        for mapping in mappings:
            if fault := _fault(mapping, mode):
                yield fault
            else:
                sound.append(mapping)
        yield from _ranges(mappings)
    for mapping in repeats(sound, _fixed_host_port):  # aws/amazon-ecs-agent#1220
        port = mapping["hostPort"]
        yield refused(port, f"{port} is {port.number}, which this task already maps", "use each host port once")
    for mapping in repeats(sound, name_of):
        yield refused(mapping["name"], f"{mapping} has the name of another mapping", "give each mapping its own")


def _fault(mapping: Node, mode: str | None) -> Finding | None:
    port, host_port, port_range = mapping["containerPort"], mapping["hostPort"], mapping["containerPortRange"]
    if port_range.is_set and (port.is_set or host_port.is_set):
        return refused(port_range, f"{mapping} has both a range and a single port", "give one or the other")
    if is_unset(port_range) and (port.absent or port.number == 0):
        return refused(port, f"{mapping} has no `containerPort`", "set it, or `containerPortRange`")
    if mode in ("awsvpc", "host") and port.number and host_port.number and port.number != host_port.number:
        return refused(
            host_port,
            f"{host_port} is {host_port.number}, but in `{mode}` mode it must equal `containerPort`",
            f'write `"hostPort": {port.number}`',
        )
    return None


def _protocol(mapping: Node) -> str | None:
    protocol = mapping["protocol"]
    return "tcp" if is_unset(protocol) else protocol.text


def _fixed_host_port(mapping: Node) -> tuple[int, str] | None:
    port, protocol = mapping["hostPort"].number, _protocol(mapping)
    return (port, protocol) if port and protocol else None


def _ranges(mappings: list[Node]) -> Iterator[Finding]:
    ranges = []
    for mapping in mappings:
        node = mapping["containerPortRange"]
        if node.text and (match := _RANGE.fullmatch(node.text)):
            first, last = int(match[1]), int(match[2])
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
    """What a container may not set under awsvpc, where the whole task shares one network stack."""
    if task["networkMode"].text == "awsvpc":
        for container in task.containers:
            for name, fix in _EXCLUDED.items():
                if (node := container[name]).is_set:
                    yield refused(node, f"{node} is not supported in `awsvpc` mode", fix)

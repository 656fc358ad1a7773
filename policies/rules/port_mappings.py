"""Flags a host-mode port mapping without a `hostPort`, and a protocol other than `tcp` or `udp`.

In `host` mode ECS copies `containerPort` to a missing `hostPort`, which the provider forgives under `awsvpc` only. ECS
was once seen to store the protocol `http` as `tcp`. That it rewrites `TCP` and a `hostPort` of 0 is inferred, so those
findings are advisory at every level.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..model import Context, Finding, Node, Resource, Rule, quoted
from ..rulekit.samples import example, sample_task

_PROTOCOLS = ("tcp", "udp")
_INFERRED = " (inferred)"
_LIKELY_REPLACES = "so every `pulumi up` is likely to replace this task definition"


def check(task: Resource, _: Context) -> Iterator[Finding]:
    host_mode = task["networkMode"].text == "host"
    for container in task.containers:
        for mapping in container["portMappings"]:
            port, host_port = mapping["containerPort"].number, mapping["hostPort"]
            if host_mode and port and (host_port.absent or host_port.number == 0):
                inferred = not host_port.absent
                finding = host_port.finding(
                    f"{mapping} has no fixed `hostPort`, and the network mode is `host`",
                    f"ECS stores the container's port there{_INFERRED if inferred else ''}, {_LIKELY_REPLACES}",
                    f'set `"hostPort": {quoted(port)}`',
                    host_port.set(port, safe=False),
                    explains=[host_port],
                )
                yield replace(finding, inferred=inferred)
            yield from _protocol(mapping["protocol"])


def _protocol(protocol: Node) -> Iterator[Finding]:
    if protocol.text is None or protocol.text in _PROTOCOLS:
        return
    word = protocol.text.lower()
    if word in _PROTOCOLS:
        problem, fix, edits = "is not in lower case", f"write `{word}`", protocol.set(word, safe=False)
    else:
        problem, edits = "is neither `tcp` nor `udp`", []
        fix = "write `tcp` or `udp` as the `protocol`; HTTP and gRPC go in `appProtocol`"
    inferred = protocol.text != "http"  # the one word that a report shows
    consequence = f"ECS rewrites it{_INFERRED if inferred else ''}, {_LIKELY_REPLACES}"
    yield replace(protocol.finding(f"{protocol} {problem}", consequence, fix, edits, [protocol]), inferred=inferred)


RULE = Rule(
    name="port-mappings",
    description="Port mappings should be written as ECS stores them.",
    title="Port mappings as ECS stores them",
    level="advisory",
    severity="medium",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="State `hostPort` in host mode, and write the protocol as `tcp` or `udp`.",
    evidence=(
        "aws/amazon-ecs-agent#185",
        "hashicorp/terraform-provider-aws#3047",
        "hashicorp/terraform-provider-aws#3645",
    ),
    example=example(
        sample_task({"portMappings": [{"containerPort": 80}]}, networkMode="host"),
        sample_task({"portMappings": [{"containerPort": 80, "hostPort": 80}]}, networkMode="host"),
    ),
)

"""Flags an empty or switched-off block of a task definition or a service that does not read back as it was sent.

A `runtimePlatform` with neither field, and an EFS `rootDirectory` of `""`, replace the task definition on every run. A
`serviceConnectConfiguration` that is not enabled (from pulumi-aws 7.5.0), and a Service Connect `timeout` with neither
field, update the service on every run. For the last two, the provider was measured against what ECS is reported to
return, and nobody has reported the diff itself.
"""

from collections.abc import Iterator

from ..model import SERVICE, TASK_DEFINITION, Context, Finding, Node, Resource, Rule
from ..provider.versions import READS_BACK_NO_DISABLED_SERVICE_CONNECT
from ..rulekit.advice import REPLACES, made_by_packaged_awsx
from ..rulekit.samples import example, sample_task

_UPDATES = "It does not read back, so every `pulumi up` updates this service"


def check(resource: Resource, _: Context) -> Iterator[Finding]:
    return _in_task(resource) if resource.type == TASK_DEFINITION else _in_service(resource)


def _in_task(task: Resource) -> Iterator[Finding]:
    platform = task["runtimePlatform"]
    if _has_none_of(platform, "cpuArchitecture", "operatingSystemFamily"):
        yield platform.finding(
            f"`{platform}` is empty", f"ECS stores none, {REPLACES}", "leave it out", explains=[platform]
        )
    for volume in task["volumes"]:
        root = volume["efsVolumeConfiguration"]["rootDirectory"]
        if root.text == "":
            yield root.finding(
                f"`{root}` is an empty string", f"ECS stores `/`, {REPLACES}", "leave it out", explains=[root]
            )


def _in_service(service: Resource) -> Iterator[Finding]:
    connect = service["serviceConnectConfiguration"]
    fix = "leave it out of the awsx component's arguments" if made_by_packaged_awsx(service) else "leave it out"
    if connect["enabled"].value is False:
        if service.provider_version in READS_BACK_NO_DISABLED_SERVICE_CONNECT:
            yield connect.finding(f"`{connect}` is given, but not enabled", _UPDATES, fix)
        return
    for entry in connect["services"]:
        timeout = entry["timeout"]
        if _has_none_of(timeout, "idleTimeoutSeconds", "perRequestTimeoutSeconds"):
            yield timeout.finding(f"`{timeout}` is empty", _UPDATES, fix)


def _has_none_of(block: Node, *fields: str) -> bool:
    return block.known and all(block[field].absent or block[field].text == "" for field in fields)


RULE = Rule(
    name="empty-inputs",
    description="An empty or switched-off block should be left out.",
    title="No empty blocks",
    level="advisory",
    severity="medium",
    tags=("task-definition", "service", "perpetual-diff"),
    why=__doc__,
    types=frozenset({TASK_DEFINITION, SERVICE}),
    check=check,
    reads_containers=False,
    fix="Leave the block or the field out.",
    evidence=("terraform-aws-modules/terraform-aws-atlantis#291", "hashicorp/terraform-provider-aws#43871"),
    example=example(sample_task({}, runtimePlatform={}), sample_task({})),
)

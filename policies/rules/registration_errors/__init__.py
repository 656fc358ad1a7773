"""Flags what ECS refuses when the task definition is registered.

These mistakes pass a preview and fail in the middle of `pulumi up`: character sets and repeated names; counts, health
check ranges, start and stop timeouts and the 64 KiB limit; dependencies and their cycles; references to volumes and
containers; EFS settings, ephemeral storage on EC2, and a `configureAtLaunch` volume that nothing mounts; ports, DNS
settings and proxies by network mode; a proxy without its ingress port; CPU and memory; Fargate's sizes, for Windows
too, and its exclusions; `awslogs` options; FireLens; secrets; and a missing execution role. An input that is not known
yet counts as present, and a check is skipped if it needs that value, or if a file does not hold its input. AWS relaxes
limits over time, so think twice before making this policy mandatory.
"""

from collections.abc import Iterator

from ...model import Context, Finding, Resource, Rule
from ...rulekit.samples import example, sample_task
from . import fargate, limits, logs, names, network, storage

_CHECKS = (
    names.check_names,
    limits.check_limits,
    names.check_dependencies,
    names.check_references,
    storage.check_efs,
    storage.check_ephemeral_storage,
    storage.check_launch_volumes,
    network.check_ports,
    network.check_networking,
    network.check_proxy,
    limits.check_sizes,
    fargate.check_fargate,
    logs.check_log_drivers,
    logs.check_firelens,
    names.check_secret_names,
    fargate.check_execution_role,
)


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for each in _CHECKS:
        yield from each(task)


RULE = Rule(
    name="registration-errors",
    description="ECS should be able to register the task definition.",
    title="ECS can register the task definition",
    level="advisory",
    severity="high",
    tags=("task-definition", "validity"),
    why=__doc__,
    check=check,
    fix="Correct the field that the finding names.",
    evidence=(
        "https://github.com/radkawar/stackd",
        "https://github.com/badmintoncryer/cdk-preflight",
        "klothoplatform/klotho#892",
        "dagster-io/dagster#11622",
        "boto/boto3#2436",
        "aws/amazon-ecs-cli#463",
    ),
    example=example(
        sample_task({"portMappings": [{"containerPort": 80, "hostPort": 8080}]}, networkMode="awsvpc"),
        sample_task({"portMappings": [{"containerPort": 80}]}, networkMode="awsvpc"),
    ),
)

"""Flags a service on which Pulumi manages what CodeDeploy deploys.

Each blue/green deployment by CodeDeploy changes the service's task definition and target group. Pulumi tries to put
them back, and ECS refuses the update. Under CodeDeploy, `platformVersion: LATEST` reads back as a number.

Under the `EXTERNAL` controller, ECS refuses to create a service with a task definition or load balancers, so
`ignoreChanges` does not help. `service-errors` reports that.
"""

from collections.abc import Iterator

from ..model import SERVICE, Context, Finding, Resource, Rule, listed
from ..rulekit.advice import how_to_ignore
from ..rulekit.samples import example, sample

_DEPLOYED_INPUTS = ("taskDefinition", "loadBalancers")


def check(service: Resource, _: Context) -> Iterator[Finding]:
    if service["deploymentController"]["type"].text != "CODE_DEPLOY":
        return
    if watched := [name for name in _DEPLOYED_INPUTS if not _ignores_deployments(service, name)]:
        yield service[watched[0]].finding(
            f"CodeDeploy deploys this service, but Pulumi still manages {listed(watched)}",
            "After a refresh Pulumi tries to undo each blue/green deployment, and ECS refuses",
            how_to_ignore(service, *watched),
            explains=[service[name] for name in watched],
        )
    platform = service["platformVersion"]
    if platform.text == "LATEST":
        yield platform.finding(
            f"`{platform}` is `LATEST`, and CodeDeploy deploys this service",
            "ECS reads it back as a number, so Pulumi keeps trying to change it",
            f"write a version such as `1.4.0`, or {how_to_ignore(service, 'platformVersion')}",
        )


def _ignores_deployments(service: Resource, name: str) -> bool:
    """Whether the service ignores what a deployment changes in an input.

    In a load balancer, that is the target group.
    """
    indexes = [int(entry.address[-1]) for entry in service[name]] or [0]
    return all(service.ignores(name, index, "targetGroupArn") for index in indexes)


_BLUE = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/blue/1"
_BLUE_GREEN = {
    "deploymentController": {"type": "CODE_DEPLOY"},
    "taskDefinition": "api:1",
    "loadBalancers": [{"targetGroupArn": _BLUE, "containerName": "web", "containerPort": 80}],
}

RULE = Rule(
    name="service-external-deploys",
    description="Pulumi should leave alone what CodeDeploy deploys.",
    title="Outside deployments are left alone",
    level="advisory",
    severity="high",
    types=frozenset({SERVICE}),
    tags=("service", "drift"),
    why=__doc__,
    check=check,
    fix="Ignore changes to `taskDefinition` and `loadBalancers`. On an awsx service, use `ignoreServiceChanges`.",
    evidence=("pulumi/pulumi-aws#3821", "pulumi/pulumi-aws#1096", "aws/containers-roadmap#2840"),
    example=example(sample(SERVICE, _BLUE_GREEN), sample(SERVICE, _BLUE_GREEN, *_DEPLOYED_INPUTS)),
)

"""Flags what ECS refuses when the service is created or updated.

These mistakes pass a preview, and stop `pulumi up` halfway. Some are in the service's own inputs:

- **Capacity.** `launchType` stands beside a capacity provider strategy. A strategy has two bases, or no weight above 0.
  A service on `EC2` has a `platformVersion`.
- **Deployments.** The minimum percentage is above 100, the maximum is below 100, or both are 100. Availability Zone
  rebalancing is enabled for a daemon, or with a maximum of 100. A `CODE_DEPLOY` service has no load balancer. An
  `EXTERNAL` service has a `taskDefinition` or `loadBalancers`.
- **Placement.** A Fargate service has placement constraints or strategies, or a daemon has strategies. An entry has a
  `field` or an `expression` that its type does not take.
- **Load balancers.** An entry has both a target group and a Classic Load Balancer. `iamRole` is set with a
  `networkConfiguration`, or without a load balancer.
- **Names and discovery.** The `name` or a Service Connect `dnsName` is invalid. A Service Connect service has no
  `clientAlias`. The registry has both a port and a container.

Others are disagreements with another resource, and are found only if that resource is in the same stack:

- **The task definition.** The service names a container, port, `portName` or volume that the task does not have. Its
  target group or `networkConfiguration` does not suit the network mode. A Windows task on Fargate has a restart policy.
  The task is not compared if the service pins another revision.
- **The cluster.** Service Connect has no `namespace`, and the cluster has no default one.
- **The Cloud Map service.** The registry has a `containerPort`, and there is no `SRV` record.
- **The capacity providers.** One strategy has two Managed Instances providers.

An unknown value is passed over, unless setting the input is itself the mistake. A service that is already deployed is
not checked on the inputs that its `ignoreChanges` covers. A new service is, because Pulumi sends every input when it
creates one. In a unit test, every service counts as new. A finding says "inferred" where no refusal of that very case
is on record, as for a strategy whose only provider has no weight.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...model import SERVICE, TASK_DEFINITION, Context, Example, Finding, Opaque, Resource, Rule, Stack
from ...model.resource_types import CAPACITY_PROVIDER, CLOUD_MAP_SERVICE, CLUSTER, TARGET_GROUPS
from ...rulekit.links import task_run_by
from ...rulekit.samples import LOAD_BALANCING, sample, sample_task
from . import balancers, capacity, deployment, discovery, placement, task_definition
from .sent import is_new, without_ignored_inputs

_OWN_INPUTS = (
    capacity.check_launch_type,
    capacity.check_bases,
    capacity.check_weights,
    deployment.check_controller,
    deployment.check_percentages,
    deployment.check_rebalancing,
    placement.check_strategies,
    placement.check_constraints,
    balancers.check_targets,
    balancers.check_role,
    discovery.check_name,
    discovery.check_client_aliases,
    discovery.check_registry,
)
_AGAINST_THE_STACK = (capacity.check_managed_instances, discovery.check_namespace, discovery.check_dns_records)


def check(service: Resource, context: Context) -> Iterator[Finding]:
    if not is_new(service):
        yield from _find_refusals(without_ignored_inputs(service), context.stack)
        return
    for finding in _find_refusals(service, context.stack):
        if service.ignores(*finding.pointer):
            yield replace(finding, fix=f"{finding.fix}. `ignoreChanges` does not apply when a service is created")
        else:
            yield finding


def _find_refusals(service: Resource, stack: Stack) -> Iterator[Finding]:
    for check_inputs in _OWN_INPUTS:
        yield from check_inputs(service)
    for check_against_stack in _AGAINST_THE_STACK:
        yield from check_against_stack(service, stack)
    # Under an external controller, task sets choose the task definition.
    controller = service["deploymentController"]["type"]
    if controller.text != "EXTERNAL" and not controller.unknown and (task := task_run_by(service, stack)):
        yield from task_definition.check_against(service, task, stack)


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
    reads=frozenset({TASK_DEFINITION, CAPACITY_PROVIDER, CLUSTER, CLOUD_MAP_SERVICE, *TARGET_GROUPS}),
    check=check,
    fix="Correct the input that the finding names, or the resource that it disagrees with.",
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
        "https://github.com/badmintoncryer/cdk-preflight",
        "https://github.com/radkawar/stackd",
        "hashicorp/terraform-provider-aws#4657",
        "terraform-aws-modules/terraform-aws-ecs#317",
        "telia-oss/terraform-aws-ecs-fargate#36",
    ),
    example=Example(_with_port(80), _with_port(8080)),
    silent_when_ignored=False,  # `check` decides, since a creation sends ignored inputs too
)

"""Flags a service that relies on `forceNewDeployment` to pick up a new image under `latest`, or under no tag.

The flag does not make Pulumi update the service. It only takes effect when another input changes, so a run that follows
a push to the same tag deploys nothing. The policy is quiet where the flag has another use, or something else may deploy
the service: `triggers`, a capacity provider strategy, another deployment controller, an ignored `taskDefinition` or
`containerDefinitions`, or any container whose image is unknown or has a digest. A sidecar's tag does not count: that is
a container that is not essential, a FireLens router, or a well-known agent such as Datadog's. Only a task definition of
the same stack is read.
"""

from collections.abc import Iterator

from ..ecs.task_fields import read_revision
from ..model import SERVICE, TASK_DEFINITION, Context, Example, Finding, Node, Opaque, Resource, Rule
from ..model.quoting import quoted_name
from ..rulekit.links import last_part, task_run_by
from ..rulekit.samples import sample, sample_task

# Their makers' guides run these on `latest`, beside an application that may well be deployed by its own tag.
_AGENTS = (
    "aws-for-fluent-bit",
    "aws-otel-collector",
    "aws-xray-daemon",
    "cloudwatch-agent",
    "datadog/agent",
    "datadoghq.com/agent",
)


def check(service: Resource, context: Context) -> Iterator[Finding]:
    flag = service["forceNewDeployment"]
    if flag.value is not True or _has_other_use(service):
        return
    task = task_run_by(service, context.stack)
    if not task or _may_be_deployed_otherwise(service, task):
        return
    if stale := next((each for each in task.containers if _runs_latest(each) and not _is_sidecar(each)), None):
        name = quoted_name(stale.container_name or "")
        yield service["triggers"].finding(
            f'`{flag}` has no `triggers`, and the image of container "{name}" has the tag `latest` or none',
            "The flag alone updates nothing, so `pulumi up` does not deploy a newly pushed image",
            "name the image by its digest (docker-build's `ref`, docker's `repoDigest` or awsx's `imageUri`), "
            "or put the commit in the service's `triggers`",
        )


def _has_other_use(service: Resource) -> bool:
    """Whether the flag may serve `triggers`, or a capacity provider strategy, which cannot be changed without it."""
    inputs = (service["triggers"], service["capacityProviderStrategies"])
    return any(node.is_set or not (node.known or node.absent) for node in inputs)


def _may_be_deployed_otherwise(service: Resource, task: Resource) -> bool:
    controller, reference = service["deploymentController"]["type"], service["taskDefinition"].text
    images = [container["image"].text for container in task.containers]
    return (
        not (controller.absent or controller.text == "ECS")
        or service.ignores("taskDefinition")
        or task.ignores("containerDefinitions")
        # A bare family updates the service on every run, so the flag does take effect. See `service-revision`.
        or bool(reference and not read_revision(reference))
        or any(each.program.replacement_trigger is not None for each in (service, task))
        or any(not image or "@" in image for image in images)
    )


def _runs_latest(container: Node) -> bool:
    # A colon before the last slash belongs to the registry's port.
    tag = last_part(container["image"].text or "").partition(":")[2]
    return tag in ("", "latest")


def _is_sidecar(container: Node) -> bool:
    repository = (container["image"].text or "").removesuffix(":latest")
    return (
        container["essential"].value is False
        or not container["firelensConfiguration"].absent
        or repository.endswith(_AGENTS)
    )


def _with_inputs(**inputs: object) -> tuple[Resource, ...]:
    task = sample_task({"image": "acme/web:latest"})
    service = sample(SERVICE, {"taskDefinition": Opaque.UNKNOWN, **inputs})
    return service.with_program(dependencies={"taskDefinition": (task.urn,)}), task


RULE = Rule(
    name="force-new-deployment",
    description="A service should not rely on `forceNewDeployment` alone to deploy a new image.",
    title="A new image reaches the service",
    level="advisory",
    severity="medium",
    tags=("service",),
    why=__doc__,
    scope="stack",
    types=frozenset({SERVICE}),
    reads=frozenset({TASK_DEFINITION}),
    check=check,
    fix="Name the image by its digest, or put the commit in the service's `triggers`.",
    evidence=("pulumi/pulumi-aws#2266", "pulumi/pulumi-aws#4262", "hashicorp/terraform-provider-aws#13528"),
    example=Example(
        _with_inputs(forceNewDeployment=True),
        _with_inputs(forceNewDeployment=True, triggers={"commit": "9fceb02"}),
    ),
)

"""Flags a service whose `taskDefinition` names no revision.

Given a bare family, or an ARN without a revision, ECS picks the latest revision and stores that. The provider then
updates the service on every run. `family:7` and a full ARN are clean.
"""

from collections.abc import Iterator

from ..ecs.task_fields import read_revision
from ..model import SERVICE, Context, Finding, Resource, Rule
from ..rulekit.advice import API_REFERENCE, how_to_ignore
from ..rulekit.samples import example, sample


def check(service: Resource, _: Context) -> Iterator[Finding]:
    task = service["taskDefinition"]
    # Under an external controller it does not belong here at all, which `service-errors` says.
    if task.text and not read_revision(task.text) and service["deploymentController"]["type"].text != "EXTERNAL":
        yield task.finding(
            f"`{task}` names no revision",
            "ECS stores it with one, so every `pulumi up` updates this service",
            "pass the task definition's `arn`. If something else deploys the revisions, "
            + how_to_ignore(service, "taskDefinition"),
        )


RULE = Rule(
    name="service-revision",
    description="A service should name one revision of its task definition.",
    title="Services name a revision",
    level="advisory",
    severity="medium",
    types=frozenset({SERVICE}),
    tags=("service", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="Pass the task definition's `arn`, or ignore changes to `taskDefinition` if something else deploys it.",
    evidence=(API_REFERENCE + "API_CreateService.html",),
    example=example(sample(SERVICE, {"taskDefinition": "api"}), sample(SERVICE, {"taskDefinition": "api:7"})),
)

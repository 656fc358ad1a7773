"""Flags an `ignoreChanges` that works, and so hides your own edits too.

Pulumi does not give a new revision to a service that ignores `taskDefinition`. It runs only if something else, such as
a pipeline, deploys the latest revision. A task definition that ignores `containerDefinitions` gets no new revision for
an edit to them. In both cases `pulumi up` succeeds, and nothing says that the edit was not deployed. Services under
CodeDeploy or an external controller must ignore it, and are not flagged.
"""

from collections.abc import Iterator

from ..model import SERVICE, TASK_DEFINITION, Context, Finding, Resource, Rule
from ..rulekit.advice import LIVE_IMAGES, made_by_packaged_awsx
from ..rulekit.links import tasks_of
from ..rulekit.samples import example, sample_task


def check(resource: Resource, context: Context) -> Iterator[Finding]:
    if resource.type == TASK_DEFINITION:
        name, effect = (
            "containerDefinitions",
            "Pulumi does not deploy your own edits to the containers, and nothing says so",
        )
    else:
        name, effect = (
            "taskDefinition",
            (
                "Pulumi does not deploy your own edits to this stack's task definition. "
                "They reach the service only if something else, such as a pipeline, deploys the latest revision"
            ),
        )
    if resource.ignores(name) and (resource.type == TASK_DEFINITION or _runs_own_task(resource, context)):
        where = "the awsx component's `transforms`" if made_by_packaged_awsx(resource) else "the option"
        yield resource["ignoreChanges"].finding(
            f"`ignoreChanges` covers `{name}`",
            effect,
            f"unless you mean that, remove `{name}` from {where}. {LIVE_IMAGES}",
        )


def _runs_own_task(service: Resource, context: Context) -> bool:
    controller = service["deploymentController"]["type"]
    return (controller.absent or controller.text == "ECS") and bool(tasks_of(service, context.stack))


RULE = Rule(
    name="ignored-edits",
    description="An ignoreChanges option should not hide your own edits.",
    title="Edits are not ignored",
    level="advisory",
    severity="medium",
    tags=("task-definition", "service", "options"),
    why=__doc__,
    scope="stack",
    types=frozenset({TASK_DEFINITION, SERVICE}),
    check=check,
    reads_containers=False,
    silent_when_ignored=False,
    fix="Remove the option. To let CI deploy the image, read the live image in place of ignoring it.",
    evidence=("pulumi/pulumi-awsx#856",),
    example=example(sample_task({}).with_program(ignore_changes=("containerDefinitions",)), sample_task({})),
)

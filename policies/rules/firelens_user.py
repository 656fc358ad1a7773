"""Flags a FireLens log router that has no `user`.

ECS sets `user` to `"0"` on the container that has a `firelensConfiguration`, and on no other. The provider counts that
as a change.
"""

from collections.abc import Iterator

from ..model import Context, Finding, Resource, Rule
from ..rulekit.advice import REPLACES
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for container in task.containers:
        user = container["user"]
        if container["firelensConfiguration"].known and user.absent and not task.is_fragment(container):
            yield user.finding(
                "this FireLens router has no `user`",
                f'ECS stores `"user": "0"`, {REPLACES}',
                'add `"user": "0"` to this container',
                user.set("0", safe=True),
                explains=[user],
            )


_LOGS = {"logConfiguration": {"logDriver": "awsfirelens"}}
_ROUTER = {"name": "logs", "image": "fluent/fluent-bit", "memory": 64, "firelensConfiguration": {"type": "fluentbit"}}

RULE = Rule(
    name="firelens-user",
    description="A FireLens log router must state its user.",
    title="FireLens routers state their user",
    level="mandatory",
    severity="high",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix='Add `"user": "0"` to the router.',
    remediates='Adds `"user": "0"`.',
    evidence=("pulumi/pulumi-aws#4576", "hashicorp/terraform-provider-aws#41394", "eagletmt/hako#93"),
    example=example(sample_task(_LOGS, _ROUTER), sample_task(_LOGS, {**_ROUTER, "user": "0"})),
)

"""Flags an environment variable whose value is the empty string.

One report, with a reproduction, shows ECS dropping a variable whose value is `""`. Others show it kept, and use `""` as
the cure for null. Two recorded responses, from 2024 and 2025, keep it too. So the policy is off by default, and
`read-back` reports the variable if it ever is dropped. When it is on, it is silent on a file that ECS returned.
"""

from collections.abc import Iterator

from ..model import Context, Finding, Resource, Rule
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    if task.file.returned_by_ecs:  # so ECS kept it
        return
    for container in task.containers:
        for entry in container["environment"]:
            if entry["value"].text == "" and entry["name"].given:
                yield entry["value"].finding(
                    f"{entry} is an empty string",
                    "ECS probably keeps it, but one report shows it dropped. If it is, every `pulumi up` replaces this "
                    "task definition",
                    "if you see that diff, leave the entry out",
                    explains=[entry],
                )


RULE = Rule(
    name="env-value-empty",
    description="An empty environment value may cause a perpetual diff.",
    title="No empty environment values",
    level="disabled",
    severity="low",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="If the task definition is replaced on every run, leave the entry out.",
    evidence=(
        "hashicorp/terraform-provider-aws#39533",
        "aws-actions/amazon-ecs-deploy-task-definition#216",
        "aws/containers-roadmap#1010",
    ),
    example=example(
        sample_task({"environment": [{"name": "PORT", "value": "80"}, {"name": "PREFIX", "value": ""}]}),
        sample_task({"environment": [{"name": "PORT", "value": "80"}]}),
    ),
)

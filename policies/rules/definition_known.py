"""Flags a `containerDefinitions` string that the other policies cannot read, because it is unknown or hidden.

One unknown value, such as the digest of an image that the same run builds, makes the whole string unknown in a preview.
The other policies are then silent, and run again during `pulumi up`, before the task definition is created. This policy
is advisory at every enforcement level.
"""

from collections.abc import Iterator

from ..model import TASK_DEFINITION, Context, Finding, Opaque, Resource, Rule
from ..rulekit.samples import example, sample, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    text = task["containerDefinitions"]
    if text.value is Opaque.UNKNOWN:
        yield text.finding(
            f"{text} is not known yet, as when the image is built in the same run",
            "It is checked during `pulumi up`, where a mandatory finding stops the update",
            "none is needed. To find faults earlier, also preview with a placeholder image",
        )
    elif text.value is Opaque.HIDDEN:
        yield text.finding(
            f"{text} holds a secret, and is hidden here",
            "It is checked when Pulumi runs the pack with the real value, and may block then",
            "none is needed",
        )


RULE = Rule(
    name="definition-known",
    description="Container definitions that are unknown or hidden cannot be checked yet.",
    title="Container definitions are known",
    level="advisory",
    severity="low",
    always_advisory=True,
    tags=("task-definition", "coverage"),
    why=__doc__,
    check=check,
    silent_when_ignored=False,
    fix="None is needed. To find faults before `pulumi up`, also preview with a placeholder image.",
    evidence=("https://github.com/pulumi/pulumi-policy/blob/master/sdk/python/lib/pulumi_policy/proxy.py",),
    example=example(
        sample(TASK_DEFINITION, {"family": "api", "containerDefinitions": Opaque.UNKNOWN}),
        sample_task({}),
    ),
)

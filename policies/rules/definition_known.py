"""Flags a `containerDefinitions` string that the other policies cannot read, because it is unknown or hidden.

One unknown value, such as an image's digest, a secret's ARN, a database's host or a log group, makes the whole string
unknown in a preview. The other policies then answer "not applicable", and run again during `pulumi up`, when it is too
late to keep a mistake out. The program can put a placeholder in place of each unknown value, which lets the preview
check all the rest. The pack prints one message for the whole stack, and the other tools one for each definition.
This policy is advisory at every enforcement level.
"""

from collections.abc import Iterator

from ..compare.resources import has_only_placeholders
from ..model import TASK_DEFINITION, Context, Finding, Opaque, Resource, Rule
from ..model.resource_types import PACKAGED_AWSX
from ..rulekit.advice import find_component
from ..rulekit.samples import example, sample, sample_task

_FIRST = "run `ecs-diff-guard why`, which needs no edit to the program. For the pack to see inside too: "
_CURE = (
    "with the package ecs-diff-guard, wrap the containers in `previewable(...)` before you encode them, "
    "or each string that goes into an `apply` in `orPlaceholder(...)` (Python: `or_placeholder`)"
)
_CURE_FOR_AWSX = (
    "with the package ecs-diff-guard, call `previewAwsxContainers()` (Python: `preview_awsx_containers`) "
    "before you make the component"
)


def check(task: Resource, _: Context) -> Iterator[Finding]:
    text = task["containerDefinitions"]
    if text.value is Opaque.UNKNOWN or has_only_placeholders(task):
        yield text.finding(
            f"{text} is not known yet: it holds a value that only `pulumi up` gives, such as an ARN or a built image",
            "Nothing in it is checked until `pulumi up`, so a preview cannot keep a mistake in it out",
            _FIRST + (_CURE_FOR_AWSX if find_component(task) in PACKAGED_AWSX else _CURE),
        )
    elif text.value is Opaque.HIDDEN:
        yield text.finding(
            f"{text} holds a secret, and is hidden here",
            "It is checked when Pulumi runs the pack with the real value, and may block then",
            "to check it now, run `ecs-diff-guard why`",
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
    fix="""Run `ecs-diff-guard why`, which needs no edit to the program. For the pack to see inside too, use the
    helpers for TypeScript or Python: `previewable` on the containers,
    `orPlaceholder` on each string that goes into an `apply`, or `previewAwsxContainers` once for awsx.""",
    evidence=("https://github.com/pulumi/pulumi-policy/blob/master/sdk/python/lib/pulumi_policy/proxy.py",),
    example=example(
        sample(TASK_DEFINITION, {"family": "api", "containerDefinitions": Opaque.UNKNOWN}),
        sample_task({}),
    ),
)

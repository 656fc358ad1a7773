"""Flags each difference that the provider finds between what was sent and what ECS stored.

After `pulumi up`, this stack policy applies the provider's comparison to what was sent and what ECS stored. It needs no
rule for the mistake, so it finds those that nobody has reported, and it works when every other policy is disabled.
It is silent in a preview. At the mandatory level it fails the update only after the task definition exists. The label
in the example is made up, since every known mistake has a policy of its own.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..compare.deployed import perpetual_differences
from ..compare.resources import why_unreadable
from ..compare.wording import stored_against_sent
from ..model import Context, Deployed, Finding, Named, Resource, Rule
from ..model.quoting import quoted_path
from ..model.secrecy import veiled
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    consequence = "The provider counts that as a change, so the next `pulumi up` replaces this task definition"
    if task["trackLatest"].value is True:
        consequence += ". With `trackLatest`, what is stored may be a revision that CI registered"
    for difference in perpetual_differences(task):
        shown = replace(difference, address=veiled(difference.address, task.secrets))
        first = shown.address[0] if shown.address else None
        path = quoted_path(shown.address)
        yield Finding(
            input=difference.input,
            container=first.name if isinstance(first, Named) else None,
            path=path,
            place=difference.address,
            problem=stored_against_sent(shown, path),
            consequence=consequence,
            fix="send what ECS stores. To see it, run `pulumi stack export | ecs-diff-guard explain --show-values -`",
            inferred=difference.input == "containerDefinitions" and bool(why_unreadable(task)),  # it may have the fix
        )


_STORED = sample_task({"cpu": 0, "essential": True, "dockerLabels": {"made-up": "label"}})

RULE = Rule(
    name="read-back",
    description="What ECS stored must match what the program sends.",
    title="ECS stored what was sent",
    level="advisory",
    severity="high",
    scope="deployed",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="Make the program send what ECS stored. `ecs-diff-guard explain --show-values` prints both.",
    evidence=("pulumi/pulumi-aws#4576", "pulumi/pulumi-aws#1985"),
    example=example(
        replace(sample_task({}), deployed=Deployed(_STORED.inputs)),
        replace(sample_task({"dockerLabels": {"made-up": "label"}}), deployed=Deployed(_STORED.inputs)),
    ),
)

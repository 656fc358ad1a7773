"""Flags Linux `capabilities` that lack the `add` list or the `drop` list.

Since 2024, ECS adds `"add": []` to the usual `"drop": ["ALL"]`; the reverse is inferred, so a missing `drop` is
advisory at every level. The provider forgives an empty list on the container itself, but not a nested one. pulumi-aws
6.48.0 to 6.49.1 do forgive it, and the policy is silent there.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..model import Context, Finding, Resource, Rule
from ..provider.versions import FORGIVES_NESTED_EMPTIES
from ..rulekit.advice import REPLACES
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    if task.provider_version in FORGIVES_NESTED_EMPTIES:
        return
    with_stray_keys = {dropped.parent for dropped in task.decoded.dropped}
    for container in task.containers:
        capabilities = container["linuxParameters"]["capabilities"]
        missing = [name for name in ("add", "drop") if capabilities.known and capabilities[name].absent]
        if len(missing) == 2:
            yield capabilities.finding(
                f"{capabilities} has neither `add` nor `drop`",
                f"ECS does not store it as it was sent, {REPLACES}",
                "remove `capabilities`, or give it both lists",
                [] if capabilities.address in with_stray_keys else capabilities.remove(safe=False),
                explains=[capabilities],
            )
        elif missing:
            name, inferred = missing[0], missing == ["drop"]
            consequence = f"ECS stores an empty one, {REPLACES}"
            if inferred:
                consequence = (
                    "ECS may store an empty one, as it does for `add`; that is inferred. "
                    "If it does, every `pulumi up` replaces this task definition"
                )
            finding = capabilities[name].finding(
                f"{capabilities} has no `{name}` list",
                consequence,
                f'add `"{name}": []`',
                capabilities[name].set([], safe=not inferred),
                explains=[capabilities[name]],
            )
            yield replace(finding, inferred=inferred)


RULE = Rule(
    name="capabilities-lists",
    description="Linux capabilities need both an add list and a drop list.",
    title="Capabilities state both lists",
    level="mandatory",
    severity="high",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="Give `capabilities` both lists, or remove it if it is empty.",
    remediates="Adds the empty `add` list. What ECS stores for `{}`, or without `drop`, is not known well enough.",
    evidence=(
        "braintrustdata/terraform-aws-braintrust-data-plane#335",
        "cds-snc/forms-terraform#709",
        "hashicorp/terraform-aws-consul-ecs#431",
    ),
    example=example(
        sample_task({"linuxParameters": {"capabilities": {"drop": ["ALL"]}}}),
        sample_task({"linuxParameters": {"capabilities": {"add": [], "drop": ["ALL"]}}}),
    ),
)

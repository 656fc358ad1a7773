"""Flags an environment variable that has no value.

ECS stores no entry for a variable whose `value` is null or absent, and the provider counts that as a change. The usual
source is an unset config value: `None` in Python, or `undefined`, which `JSON.stringify` drops.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..model import Context, Finding, Opaque, Resource, Rule
from ..rulekit.advice import REPLACES
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    stray_keys = {dropped.parent: dropped.key for dropped in task.decoded.dropped}
    for container in task.containers:
        entries = list(container["environment"])
        empty = [entry for entry in entries if entry["value"].absent and entry["name"].given]
        if not empty:
            continue
        names_with_value = {entry["name"].value for entry in entries if not entry["value"].absent}
        for entry in empty:
            name, edits, awaits_values = entry["name"], [], False
            if (stray := stray_keys.get(entry.address)) is None:
                fix = "leave the entry out when it has no value"
                # What ECS stores for a name that is sent both with and without a value is not known.
                clashes = name.known and name.value in names_with_value
                may_clash = bool(names_with_value) and (name.unknown or Opaque.UNKNOWN in names_with_value)
                edits = entry.remove(safe=not (clashes or may_clash))
                awaits_values = may_clash and not clashes
            elif stray.lower().replace("_", "") == "valuefrom":
                fix = "move the entry to `secrets`; `environment` has no `valueFrom`"
            else:
                fix = "put the value under the key `value`; the provider drops the entry's other keys"
            consequence = f"ECS drops the entry, {REPLACES}"
            finding = entry["value"].finding(f"{entry} has no value", consequence, fix, edits, explains=[entry])
            yield replace(finding, awaits_values=awaits_values)


RULE = Rule(
    name="env-value-missing",
    description="Environment variables need a value.",
    title="Environment variables have a value",
    level="mandatory",
    severity="high",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="Leave the entry out when it has no value.",
    remediates="""Removes the entry. It declines if a stray key such as `valueFrom` shows that a value was meant, or if
    another entry gives the same name a value.""",
    evidence=(
        "pulumi/pulumi-aws#4576",
        "hashicorp/terraform-provider-aws#39533",
        "aws-actions/amazon-ecs-deploy-task-definition#224",
    ),
    example=example(
        sample_task({"environment": [{"name": "PORT", "value": "80"}, {"name": "FEATURE_FLAG", "value": None}]}),
        sample_task({"environment": [{"name": "PORT", "value": "80"}]}),
    ),
)

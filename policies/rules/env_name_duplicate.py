"""Flags an environment name that one container has more than once.

ECS stores one entry for each name, even when the values agree, and the provider counts the lost entry as a change.
Names are case-sensitive. The usual source is two lists joined together.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..model import Context, Finding, Node, Opaque, Resource, Rule
from ..rulekit.advice import REPLACES
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for container in task.containers:
        by_name = defaultdict(list)
        for entry in container["environment"]:
            name = entry["name"]
            if name.given:
                by_name[name.value].append(entry)
        has_unknown_name = bool(by_name.pop(Opaque.UNKNOWN, None))
        for entries in by_name.values():
            if len(entries) > 1:
                yield from _repeats(entries, has_unknown_name)


def _repeats(entries: list[Node], has_unknown_name: bool) -> Iterator[Finding]:
    # An entry without a value is the finding of `env-value-missing`, and removing it ends the repetition too.
    valued = [entry for entry in entries if not entry["value"].absent]
    values = {entry["value"].value for entry in valued}
    may_be_identical = len(values - {Opaque.UNKNOWN}) <= 1 and Opaque.INVALID not in values
    identical = may_be_identical and Opaque.UNKNOWN not in values
    remediable = may_be_identical and len(valued) == len(entries)
    awaits_values = remediable and (has_unknown_name or not identical)
    for entry in valued[1:]:
        problem = f"{entry} repeats the name of entry {valued[0].address[-1]}"
        fix = "keep only the entry that you mean"
        if identical:
            problem, fix = f"{problem}, with the same value", "remove the repeat"
        edits = entry.remove(safe=remediable and not awaits_values) if may_be_identical else []
        finding = entry.finding(problem, f"ECS keeps one entry for each name, {REPLACES}", fix, edits, explains=[entry])
        finding = replace(finding, variant="conflict" if len(values - {Opaque.UNKNOWN, Opaque.INVALID}) > 1 else None)
        yield replace(finding, awaits_values=awaits_values, doubt=None if identical else "which one wins is not known")


RULE = Rule(
    name="env-name-duplicate",
    description="Environment variable names must be unique within a container.",
    title="Environment names are unique",
    level="mandatory",
    severity="high",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    fix="Keep one entry for each name.",
    remediates="Removes the repeats, only when all the values are identical: which of two values wins is not known.",
    evidence=("hashicorp/terraform-provider-aws#5205", "hashicorp/terraform#16769", "pulumi/pulumi-aws#4576"),
    example=example(
        sample_task({"environment": [{"name": "PORT", "value": "80"}, {"name": "PORT", "value": "80"}]}),
        sample_task({"environment": [{"name": "PORT", "value": "80"}]}),
    ),
)

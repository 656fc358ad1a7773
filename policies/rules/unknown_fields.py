"""Flags keys that the provider drops or merges, and enum words that the schema does not have.

The provider takes keys in any letter case, but drops a misspelt or snake_case key, and a field that is newer than
itself. It merges repeated keys. None of this causes a diff, but the setting never reaches ECS. Enum words that the
schema has never seen are reported here too, since they may be typos or new. A dropped key whose value is null loses
nothing, and is not reported.
"""

from collections.abc import Iterator

from ..ecs.shapes import shape_at
from ..model import Context, Finding, Resource, Rule, listed
from ..model.text import did_you_mean
from ..provider.containers import faulty_addresses
from ..provider.decode import DroppedKey
from ..provider.versions import KNOWS_FIELD, NEVER
from ..rulekit.awsx import upgrade_to
from ..rulekit.phrases import API_REFERENCE
from ..rulekit.samples import example, sample_task

_IGNORED = "The provider drops it silently, so it has no effect"
_MAX_SUGGESTIONS = 100  # difflib is slow, and a message lists only the first findings
_TASK_INPUTS = frozenset(
    {
        "executionRoleArn",
        "family",
        "networkMode",
        "requiresCompatibilities",
        "runtimePlatform",
        "taskRoleArn",
        "volumes",
    }
)
# Mix-ups that no likeness of spelling would explain, by the list that the entry stands in.
_MIX_UPS = {
    ("environment", "valuefrom"): "move the entry to `secrets`",
    ("environment", "key"): "did you mean `name`?",
    ("secrets", "value"): "did you mean `valueFrom`? A plain value belongs in `environment`",
}


def check(task: Resource, _: Context) -> Iterator[Finding]:
    decoded = task.decoded
    for count, dropped in enumerate(decoded.dropped):
        yield _dropped_key(task, dropped, suggest=count < _MAX_SUGGESTIONS)
    for address in decoded.repeated:
        if not decoded.passes_repeated_key(address[:-1]):
            node = task.at(address)
            yield node.finding(
                f"{node} is written more than once",
                "The provider keeps the last plain value, and merges objects and lists",
                "write the key once",
            )
    for violation in decoded.violations:
        # `port-mappings` speaks of the protocol, and `container-schema` of words that are certainly wrong.
        if violation.keyword == "enum" and violation.address[-1] != "protocol" and not faulty_addresses(violation):
            node = task.at(violation.address)
            yield node.finding(
                f"{node} is not a value that this pack knows",
                "The provider sends it as it is, and ECS refuses it unless it is a new one",
                did_you_mean(violation.found, violation.expected) or f"write {listed(violation.expected, 'or')}",
            )


def _dropped_key(task: Resource, dropped: DroppedKey, *, suggest: bool) -> Finding:
    node = task.at((*dropped.parent, dropped.key))
    if dropped.newer_field:
        first = KNOWS_FIELD[dropped.newer_field].first
        if first == NEVER:
            return node.finding(
                f"{node} is newer than every provider build that this pack was measured on",
                "Those builds drop it silently",
                "check that ECS stored it, and upgrade pulumi-aws if not",
            )
        return node.finding(f"{node} is newer than {task.provider_version}", _IGNORED, upgrade_to(first, task))
    fix = _suggestion(dropped) if suggest else None
    return node.finding(f"{node} is not a field that ECS has there", _IGNORED, fix or "remove it")


def _suggestion(dropped: DroppedKey) -> str | None:
    if len(dropped.parent) == 1 and dropped.key in _TASK_INPUTS:
        return f"`{dropped.key}` is an input of the task definition, not of a container; set it there"
    mix_up = _MIX_UPS.get((str(dropped.parent[1]), dropped.key.lower())) if len(dropped.parent) == 3 else None
    return mix_up or did_you_mean(dropped.key, shape_at(dropped.parent).fields)


RULE = Rule(
    name="unknown-fields",
    description="The provider silently drops or merges some of what was written.",
    title="No silently dropped fields",
    level="advisory",
    severity="medium",
    tags=("task-definition", "validity"),
    why=__doc__,
    check=check,
    fix="Correct or remove the key, or upgrade pulumi-aws.",
    evidence=("https://pkg.go.dev/encoding/json#Unmarshal", API_REFERENCE + "API_ContainerDefinition.html"),
    example=example(
        sample_task({"port_mappings": [{"containerPort": 80}]}),
        sample_task({"portMappings": [{"containerPort": 80}]}),
    ),
)

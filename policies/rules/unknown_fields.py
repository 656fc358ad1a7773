"""Flags keys that the provider drops or merges, and enum words that the schema does not have.

The provider takes keys in any letter case, but drops a misspelt or snake_case key, and a field that is newer than
itself. It merges repeated keys. None of this causes a diff, but the setting never reaches ECS. Enum words that the
schema has never seen are reported here too, since they may be typos or new. A dropped key whose value is null loses
nothing, and is not reported.
"""

from collections.abc import Iterator

from ..model import Context, Finding, Resource, Rule, listed
from ..model.text import did_you_mean
from ..provider.decode import DroppedKey
from ..provider.definition import faulty_addresses
from ..provider.versions import KNOWS_FIELD, NEVER
from ..rulekit.advice import API_REFERENCE, upgrade_to
from ..rulekit.samples import example, sample_task
from ..rulekit.stray_keys import MAX_SUGGESTIONS, meant_field, misspelt_required_fields

_IGNORED = "The provider drops it silently, so it has no effect"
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


def check(task: Resource, _: Context) -> Iterator[Finding]:
    decoded = task.decoded
    reported_elsewhere = set(misspelt_required_fields(task).values())
    for count, dropped in enumerate(decoded.dropped):
        if dropped not in reported_elsewhere and not _stands_for_a_value(task, dropped):
            yield _dropped_key(task, dropped, suggest=count < MAX_SUGGESTIONS)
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


def _stands_for_a_value(task: Resource, dropped: DroppedKey) -> bool:
    """Whether a stray key is in a variable without a value. `env-value-missing` says what to do with that key."""
    entry = task.at(dropped.parent)
    return dropped.parent[1:-1] == ("environment",) and entry["value"].absent and entry["name"].given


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
    if dropped.parent[1:-1] == ("environment",) and dropped.key.lower() == "valuefrom":
        return "remove it, or move the entry to `secrets`"
    meant = meant_field(dropped)
    return f"did you mean `{meant}`?" if meant else None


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

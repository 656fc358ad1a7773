"""Flags a string that holds Pulumi's "Calling [toString]..." text, or a preview's placeholder, in place of a value.

An `Output` that goes into `JSON.stringify`, a template string or an f-string becomes a fixed error text, and that text
is deployed. It never changes, so no diff gives it away. The placeholder `(known after up)` is unknown in a preview, but
in an update or a stack export it is real text, and is flagged too.
"""

from collections.abc import Iterator

from ..jsontext.placeholders import PLACEHOLDER
from ..model import Context, Finding, Node, Resource, Rule
from ..rulekit.samples import example, sample_task
from ..rulekit.strings import UNRESOLVED, strings_matching

_DEPLOYED = "That text is deployed in place of the value"


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for name, value in task.inputs.items():
        text = str(value)
        if "Calling " in text or PLACEHOLDER in text:  # spares nearly every input the walk
            place = task.containers if name == "containerDefinitions" else task[name]
            yield from map(_finding, strings_matching(place, UNRESOLVED.search))


def _finding(node: Node) -> Finding:
    if PLACEHOLDER in node.value:
        return node.finding(
            f"{node} holds the placeholder `{PLACEHOLDER}`, outside a preview",
            _DEPLOYED,
            "write the placeholder only in a preview, as `orPlaceholder` and `previewable` do",
        )
    return node.finding(
        f"{node} holds Pulumi's error text for an Output that was turned into a string",
        _DEPLOYED,
        "use `pulumi.jsonStringify` and `pulumi.interpolate` (Python: `Output.json_dumps` and `Output.format`)",
    )


def _with_host(value: str) -> Resource:
    return sample_task({"environment": [{"name": "DB_HOST", "value": value}]})


RULE = Rule(
    name="unresolved-output",
    description="A value must not be the text of an unresolved Output.",
    title="Outputs are resolved",
    level="advisory",
    severity="high",
    tags=("task-definition", "validity"),
    why=__doc__,
    check=check,
    fix="Encode the containers with `jsonStringify` or `Output.json_dumps`, and build strings with `interpolate`.",
    evidence=(
        "ExtensionEngine/infra-code-blocks#237",
        "https://github.com/pulumi/pulumi/blob/master/sdk/nodejs/output.ts",
    ),
    example=example(_with_host("Calling [toJSON] on an [Output<T>] is not supported."), _with_host("db.example.com")),
)

"""Flags an `ignoreChanges` option that does nothing, or that fails the update.

awsx's ECS components do not pass `ignoreChanges` to their children, and `transformations` does not reach them either.
Classic awsx services pass it to their service, but never to their task definition. A path into `containerDefinitions`
finds nothing, because that input is one string; with a wildcard it fails the update.
"""

from collections import defaultdict
from collections.abc import Iterator

from ..ecs.shapes import Address
from ..model import SERVICE, TASK_DEFINITION, Context, Finding, Resource, Rule, printable
from ..model.addresses import parse_path
from ..rulekit.awsx import CLASSIC, PACKAGED, ignore_option, through_transforms
from ..rulekit.samples import example, sample

# Python's SDK respells an input's name, but not a longer path, so both spellings arrive.
_TEXT = {"containerDefinitions", "container_definitions"}
_CONTAINERS = {*_TEXT, "container", "containers", "taskDefinitionArgs", "task_definition_args"}
_RECIPE = "If CI deploys the image, `live_images` keeps your other edits working: see this pack's docs/recipes.md"


def check(resource: Resource, _: Context) -> Iterator[Finding]:
    return _paths_into_text(resource) if resource.type == TASK_DEFINITION else _on_component(resource)


def _paths_into_text(task: Resource) -> Iterator[Finding]:
    if task.ignores("containerDefinitions"):
        return
    for written in task.ignore_changes:
        address = parse_path(written)
        if len(address) > 1 and address[0] in _TEXT:
            yield task["ignoreChanges"].finding(
                f"`ignoreChanges` has the path `{printable(written)}`, but `containerDefinitions` is one string",
                "The update fails once the resource exists" if _fails(address) else "The path does nothing",
                f"remove it. {ignore_option(['containerDefinitions'])} works, but hides every edit. {_RECIPE}",
            )


def _fails(address: Address) -> bool:
    return address[:2] == ("containerDefinitions", "*")


def _on_component(component: Resource) -> Iterator[Finding]:
    is_service = component.type.endswith("Service")
    by_child: dict[str, list[str]] = defaultdict(list)
    for written in component.ignore_changes:
        if _CONTAINERS.intersection(parse_path(written)[:1]):
            by_child[TASK_DEFINITION].append("containerDefinitions")
        else:
            by_child[SERVICE if is_service else TASK_DEFINITION].append(written)
    if component.type in CLASSIC:
        by_child.pop(SERVICE, None)  # it does reach the service
    for child, paths in by_child.items():
        fix = f"remove it, and {through_transforms(child, paths)}"
        if "containerDefinitions" in paths:
            fix += f". That hides every edit to the containers, and needs an explicit `family`. {_RECIPE}"
        yield component["ignoreChanges"].finding(
            "`ignoreChanges` is set on an awsx component",
            f"It never reaches the {'service' if child == SERVICE else 'task definition'}, so it does nothing",
            fix,
        )


RULE = Rule(
    name="ignore-changes",
    description="An ignoreChanges option should have an effect.",
    title="ignoreChanges has an effect",
    level="advisory",
    severity="medium",
    types=frozenset({TASK_DEFINITION, *PACKAGED, *CLASSIC}),
    tags=("task-definition", "awsx", "options"),
    why=__doc__,
    check=check,
    silent_when_ignored=False,
    fix="""Set the option on awsx's child through `transforms`. To let CI deploy the image, read the live image in place
    of ignoring it.""",
    evidence=("pulumi/pulumi-awsx#856",),
    example=example(sample("awsx:ecs:FargateService", {}, "desiredCount"), sample("awsx:ecs:FargateService", {})),
)

"""Flags an `ignoreChanges` option that does nothing, or that fails the update.

awsx's ECS components do not pass `ignoreChanges` to their children, and `transformations` does not reach them either.
Classic awsx services pass it to their service, but never to their task definition. A path into `containerDefinitions`
finds nothing, because that input is one string; with a wildcard it fails the update.

A policy can see the option on a component only from awsx 3.0.1. Earlier releases of its Node.js SDK do not pass it on.
"""

from collections import defaultdict
from collections.abc import Iterator

from ..ecs.shapes import Address
from ..model import SERVICE, TASK_DEFINITION, Context, Finding, Resource, Rule, listed, quoted
from ..model.addresses import parse_path
from ..model.resource_types import CLASSIC_AWSX, PACKAGED_AWSX
from ..rulekit.advice import LIVE_IMAGES, ignore_option, through_transforms
from ..rulekit.samples import example, sample

# Python's SDK respells an input's name, but not a longer path, so both spellings arrive.
_TEXT = {"containerDefinitions", "container_definitions"}
_CONTAINERS = {*_TEXT, "container", "containers", "taskDefinitionArgs", "task_definition_args"}
_MAX_LISTED = 10


def check(resource: Resource, _: Context) -> Iterator[Finding]:
    return _paths_into_text(resource) if resource.type == TASK_DEFINITION else _on_component(resource)


def _paths_into_text(task: Resource) -> Iterator[Finding]:
    if task.ignores("containerDefinitions"):
        return
    for written in task.program.ignore_changes:
        address = parse_path(written)
        if len(address) > 1 and address[0] in _TEXT:
            yield task["ignoreChanges"].finding(
                f"`ignoreChanges` has the path `{quoted(written)}`, but `containerDefinitions` is one string",
                "The update fails once the resource exists" if _fails(address) else "The path does nothing",
                f"remove it. {ignore_option(['containerDefinitions'])} works, but hides every edit. {LIVE_IMAGES}",
            )


def _fails(address: Address) -> bool:
    return address[:2] == ("containerDefinitions", "*")


def _on_component(component: Resource) -> Iterator[Finding]:
    is_service = component.type.endswith("Service")
    by_child: dict[str, list[str]] = defaultdict(list)
    for written in component.program.ignore_changes:
        by_child[SERVICE if is_service and not _is_about_containers(written) else TASK_DEFINITION].append(written)
    some_paths_work = component.type in CLASSIC_AWSX and bool(by_child.pop(SERVICE, None))  # it does reach the service
    for child, dead in by_child.items():
        paths = ["containerDefinitions" if _is_about_containers(written) else written for written in dead]
        problem, remove = "`ignoreChanges` is set on an awsx component", "remove it"
        if some_paths_work:
            problem = f"`ignoreChanges` on an awsx component has {listed(map(quoted, dead[:_MAX_LISTED]))}"
            remove = "remove only that, since the rest reaches the service"
        fix = f"{remove}, and {through_transforms(child, paths)}"
        if "containerDefinitions" in paths:
            fix += f". That hides every edit to the containers, and needs an explicit `family`. {LIVE_IMAGES}"
        yield component["ignoreChanges"].finding(
            problem,
            f"It never reaches the {'service' if child == SERVICE else 'task definition'}, so it does nothing",
            fix,
        )


def _is_about_containers(path: str) -> bool:
    return not _CONTAINERS.isdisjoint(parse_path(path)[:1])


RULE = Rule(
    name="ignore-changes",
    description="An ignoreChanges option should have an effect.",
    title="ignoreChanges has an effect",
    level="advisory",
    severity="medium",
    types=frozenset({TASK_DEFINITION, *PACKAGED_AWSX, *CLASSIC_AWSX}),
    tags=("task-definition", "awsx", "options"),
    why=__doc__,
    check=check,
    reads_containers=False,
    silent_when_ignored=False,
    fix="""Set the option on awsx's child through `transforms`: for a service, `ignoreServiceChanges` does that.
    To let CI deploy the image, read the live image in place
    of ignoring it.""",
    evidence=("pulumi/pulumi-awsx#856",),
    example=example(sample("awsx:ecs:FargateService", {}, "desiredCount"), sample("awsx:ecs:FargateService", {})),
)

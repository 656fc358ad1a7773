"""`essential` and `dependsOn`, from the calls that radkawar/stackd recorded, and boto/boto3#2436."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ...model import Finding, Node, Resource
from ...model.text import printable_name
from .common import name_of, names_in, refused
from .references import no_such_container

_MAX_IN_CYCLE = 11  # ten containers, and the first again


def check(task: Resource) -> Iterator[Finding]:
    containers = list(task.containers)
    if containers and not task.fragment and all(container["essential"].value is False for container in containers):
        yield refused(containers[0]["essential"], "no container is essential", 'set `"essential": true` on one')
    edges = [(container, entry) for container in containers for entry in container["dependsOn"]]
    # With a name that is missing or repeated, it is unclear what a dependency means.
    if not edges or len(names_in(task.containers) or ()) != len(containers):
        return
    by_name = {name_of(container): container for container in containers}
    graph: dict[str, dict[str, Node]] = {}
    for container, entry in edges:
        reference = entry["containerName"]
        if reference.text is None:
            continue
        target = by_name.get(reference.text)
        if target is None:
            if not task.fragment:
                yield no_such_container(reference)
        elif target is container:
            yield refused(reference, f"{entry} is the container itself", "remove the entry")
        else:
            graph.setdefault(container["name"].value, {})[reference.text] = entry
            yield from _condition(entry["condition"], target)
    yield from _cycle(graph)


def _condition(condition: Node, target: Node) -> Iterator[Finding]:
    waits = f'{condition} is `{condition.text}`, but "{printable_name(target["name"].value)}"'
    essential = target["essential"]
    if condition.text == "HEALTHY" and target["healthCheck"].absent:
        yield refused(condition, f"{waits} has no `healthCheck`", "give it one, or wait for `START`")
    elif condition.text in ("SUCCESS", "COMPLETE") and (essential.absent or essential.value is True):
        yield refused(condition, f"{waits} is essential", 'set `"essential": false` on it')


def _cycle(graph: dict[str, dict[str, Node]]) -> Iterator[Finding]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        names = error.args[1][::-1]  # each now depends on the next
        shown = " -> ".join(map(printable_name, names[:_MAX_IN_CYCLE]))
        if len(names) > _MAX_IN_CYCLE:
            shown += " -> ..."
        entry = graph[names[0]][names[1]]
        yield refused(entry, f"{entry} is part of a cycle: {shown}", "remove one of these dependencies")

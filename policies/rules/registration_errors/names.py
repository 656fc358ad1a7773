"""Names, and what refers to them: character sets, repeats, references and dependencies."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ...model import Finding, Node, Resource
from ...model.quoting import quoted_name
from .common import has_every_container, names_in, read_name, refused, repeats, written_text

# hashicorp/terraform-provider-aws#5950, aws/amazon-ecs-cli#37 and #277
_NAME = re.compile(r"[\w-]{1,255}", re.ASCII)
# For images and roles the whole set is not known, so this holds only what is left by a template or a stray space.
_NEVER_VALID = re.compile(r"[\s<>${}]")
_S3_ARN = re.compile(r"arn:[\w-]+:s3:")
_MAX_IN_CYCLE = 11  # ten containers, and the first again


def check_names(task: Resource) -> Iterator[Finding]:
    """Flags names with characters that ECS refuses, and repeated container names."""
    containers = list(task.containers)
    for name in (task["family"], *(entry["name"] for entry in (*task["volumes"], *containers))):
        if (text := written_text(name)) and not _NAME.fullmatch(text):
            yield refused(name, f"{name} is not a valid name", "use at most 255 letters, digits, `-` and `_`")
    for container in repeats(containers, read_name):
        yield refused(container["name"], "another container has the same name", "give each container its own")
    for node in (task["taskRoleArn"], task["executionRoleArn"], *(container["image"] for container in containers)):
        if (text := written_text(node)) and _NEVER_VALID.search(text):
            yield refused(node, f"{node} holds white space or a placeholder", "remove the space, or fill the value in")
    for volume in task["volumes"]:
        path = volume["hostPath"]
        if path.text and path.text.isspace():  # aws/amazon-ecs-cli#11
            yield refused(path, f"{path} is blank", "give a path, or leave it out")


def check_secret_names(task: Resource) -> Iterator[Finding]:
    for container in task.containers:
        if not (secrets := list(container["secrets"])):
            continue
        for secret in repeats(secrets, read_name):  # CircleCI-Public/aws-ecs-orb#190
            yield refused(secret, f"{secret} repeats the name of another secret", "keep one")
        variables = {read_name(entry) for entry in container["environment"] if entry["value"].given} - {None}
        for secret in secrets:
            if read_name(secret) in variables:  # dagster-io/dagster#11622
                variables.remove(read_name(secret))
                yield refused(secret["name"], f"{secret} is also in `environment`", "keep one of the two")


def check_references(task: Resource) -> Iterator[Finding]:
    """Flags bad references, as to a volume or a container. From failed deployments of badmintoncryer/cdk-preflight."""
    volumes, containers = (
        names_in(task["volumes"]),
        (names_in(task.containers) or None) if has_every_container(task) else None,
    )
    yield from _container(task["proxyConfiguration"]["containerName"], containers)
    for container in task.containers:
        for mount in container["mountPoints"]:
            source = mount["sourceVolume"]
            if source.text and volumes is not None and source.text not in volumes:
                yield refused(source, f"{source} names no volume of this task", "correct it, or add it to `volumes`")
        for entry in container["volumesFrom"]:
            yield from _container(entry["sourceContainer"], containers)
        for file in container["environmentFiles"]:
            if file["type"].text == "s3":
                yield from s3_arn(file["value"])


def _container(reference: Node, containers: set[str | None] | None) -> Iterator[Finding]:
    if reference.text and containers is not None and reference.text not in containers:
        yield _no_such_container(reference)


def _no_such_container(reference: Node) -> Finding:
    return refused(reference, f"{reference} names no container of this task", "correct the name")


def s3_arn(node: Node) -> Iterator[Finding]:
    if (text := written_text(node)) is not None and not _S3_ARN.match(text):
        yield refused(node, f"{node} is not the ARN of an S3 object", "write `arn:aws:s3:::BUCKET/KEY`")


def check_dependencies(task: Resource) -> Iterator[Finding]:
    """Checks `essential` and `dependsOn`, by the calls that radkawar/stackd recorded, and boto/boto3#2436."""
    containers = list(task.containers)
    if (
        containers
        and has_every_container(task)
        and all(container["essential"].value is False for container in containers)
    ):
        yield refused(containers[0]["essential"], "no container is essential", 'set `"essential": true` on one')
    edges = [(container, entry) for container in containers for entry in container["dependsOn"]]
    # With a name that is missing or repeated, it is unclear what a dependency means.
    if not edges or len(names_in(task.containers) or ()) != len(containers):
        return
    by_name = {read_name(container): container for container in containers}
    graph: dict[str, dict[str, Node]] = {}
    for container, entry in edges:
        reference = entry["containerName"]
        if reference.text is None:
            continue
        target = by_name.get(reference.text)
        if target is None:
            if has_every_container(task):
                yield _no_such_container(reference)
        elif target is container:
            yield refused(reference, f"{entry} is the container itself", "remove the entry")
        else:
            graph.setdefault(container["name"].value, {})[reference.text] = entry
            yield from _condition(entry["condition"], target)
    yield from _cycle(graph, by_name)


def _condition(condition: Node, target: Node) -> Iterator[Finding]:
    waits = f'{condition} is `{condition.text}`, but "{quoted_name(target["name"].as_name or "")}"'
    essential = target["essential"]
    if condition.text == "HEALTHY" and target["healthCheck"].absent:
        yield refused(condition, f"{waits} has no `healthCheck`", "give it one, or wait for `START`")
    elif condition.text in ("SUCCESS", "COMPLETE") and (essential.absent or essential.value is True):
        yield refused(condition, f"{waits} is essential", 'set `"essential": false` on it')


def _cycle(graph: dict[str, dict[str, Node]], by_name: dict[str | None, Node]) -> Iterator[Finding]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        names = error.args[1][::-1]  # each now depends on the next
        shown = " -> ".join(quoted_name(by_name[name]["name"].as_name or "") for name in names[:_MAX_IN_CYCLE])
        if len(names) > _MAX_IN_CYCLE:
            shown += " -> ..."
        entry = graph[names[0]][names[1]]
        yield refused(entry, f"{entry} is part of a cycle: {shown}", "remove one of these dependencies")

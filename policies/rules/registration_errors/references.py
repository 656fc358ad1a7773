"""What a task definition refers to, from the failed deployments of badmintoncryer/cdk-preflight."""

import re
from collections.abc import Iterator

from ...model import Finding, Node, Resource
from .common import names_in, refused, written_text

_S3_ARN = re.compile(r"arn:[\w-]+:s3:")


def check(task: Resource) -> Iterator[Finding]:
    volumes, containers = names_in(task["volumes"]), None if task.fragment else names_in(task.containers) or None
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
        yield no_such_container(reference)


def no_such_container(reference: Node) -> Finding:
    return refused(reference, f"{reference} names no container of this task", "correct the name")


def s3_arn(node: Node) -> Iterator[Finding]:
    if (text := written_text(node)) is not None and not _S3_ARN.match(text):
        yield refused(node, f"{node} is not the ARN of an S3 object", "write `arn:aws:s3:::BUCKET/KEY`")

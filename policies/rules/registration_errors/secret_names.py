"""The names of a container's secrets."""

from collections.abc import Iterator

from ...model import Finding, Resource
from .common import name_of, refused, repeats


def check(task: Resource) -> Iterator[Finding]:
    for container in task.containers:
        if not (secrets := list(container["secrets"])):
            continue
        for secret in repeats(secrets, name_of):  # CircleCI-Public/aws-ecs-orb#190
            yield refused(secret, f"{secret} repeats the name of another secret", "keep one")
        variables = {name_of(entry) for entry in container["environment"] if entry["value"].given} - {None}
        for secret in secrets:
            if name_of(secret) in variables:  # dagster-io/dagster#11622
                variables.remove(name_of(secret))
                yield refused(secret["name"], f"{secret} is also in `environment`", "keep one of the two")

"""What the agent cannot do without an execution role."""

import re
from collections.abc import Iterator

from ...model import Finding, Resource, printable
from .common import is_unset, is_whole, on_fargate, refused

_ECR_IMAGE = re.compile(r"\d{12}\.dkr\.ecr\.")


def check(task: Resource) -> Iterator[Finding]:
    role = task["executionRoleArn"]
    if is_unset(role) and (need := next(_needs(task), None)):
        yield refused(role, f"the task has no `{role}`, but {need}", f"set `{role}`")


def _needs(task: Resource) -> Iterator[str]:
    fargate = on_fargate(task)
    for container in filter(is_whole, task.containers):
        name = f'container "{printable(container.container_name or "")}"'
        # An entry whose name is unknown may stand for a whole list, and that may be empty.
        if any(secret.known and not secret["name"].unknown for secret in container["secrets"]):  # fabfuel/ecs-deploy#87
            yield f"{name} has `secrets`"
        if fargate and container["logConfiguration"]["logDriver"].text == "awslogs":
            yield f"{name} uses `awslogs` on Fargate"
        if fargate and _ECR_IMAGE.match(container["image"].text or ""):
            yield f"{name} pulls from ECR on Fargate"

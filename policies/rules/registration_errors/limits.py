"""Counts and ranges, from the failed deployments of badmintoncryer/cdk-preflight unless another source is given."""

import json
from collections.abc import Iterator

from ...model import Finding, Node, Resource
from .common import refused

_MAX_CONTAINERS = 10  # aws/amazon-ecs-cli#184
_MAX_ENVIRONMENT_FILES = 10
_MAX_BYTES = 64 * 1024
_RANGES = {
    # ECS's reference stops `timeout` at 60, but the AWS CDK allows 120.
    "healthCheck": {"interval": (5, 300), "timeout": (2, 120), "retries": (1, 10), "startPeriod": (0, 300)},
    "restartPolicy": {"restartAttemptPeriod": (60, 1800)},
}


def check(task: Resource) -> Iterator[Finding]:
    containers = list(task.containers)
    if len(containers) > _MAX_CONTAINERS:
        yield refused(task.containers, f"there are {len(containers)} containers", f"use at most {_MAX_CONTAINERS}")
    if _is_too_large(task):
        yield refused(
            task.containers, "the containers take more than 64 KiB", "move bulky values to `environmentFiles`"
        )
    for container in containers:
        yield from _ranges(container)
        for ulimit in container["ulimits"]:
            soft, hard = ulimit["softLimit"], ulimit["hardLimit"].number
            if soft.number and hard is not None and 0 <= hard < soft.number:  # -1 is unlimited
                yield refused(soft, f"{soft} is above the hard limit", "lower it, or raise `hardLimit`")
        files = container["environmentFiles"]
        if (count := len(list(files))) > _MAX_ENVIRONMENT_FILES:
            yield refused(files, f"there are {count} {files}", f"use at most {_MAX_ENVIRONMENT_FILES}")


def _ranges(container: Node) -> Iterator[Finding]:
    for parent, ranges in _RANGES.items():
        settings = container[parent]
        for name, (low, high) in ranges.items() if settings.known else ():
            node = settings[name]
            if node.number is not None and not low <= node.number <= high:
                yield refused(node, f"{node} is {node.number}", f"write a number from {low} to {high}")


def _is_too_large(task: Resource) -> bool:
    """Counts only what the provider sends, without white space. How ECS counts the rest is not known."""
    if 4 * len(task["containerDefinitions"].text or "") <= _MAX_BYTES or task.decoded.faulty:
        return False
    sent = json.dumps(task.decoded.sent, default=dict, separators=(",", ":"), ensure_ascii=False)
    if task.placeholders:
        sent = task.placeholders.sub("", sent)  # the real value may be shorter
    return len(sent.encode()) > _MAX_BYTES

"""Counts, ranges and sizes."""

import json
from collections.abc import Iterator

from ...ecs.task_fields import read_size
from ...model import Finding, Node, Resource, quoted
from .common import is_unset, is_whole, on_fargate, refused

_MAX_CONTAINERS = 10  # aws/amazon-ecs-cli#184
_MAX_ENVIRONMENT_FILES = 10
_MAX_BYTES = 64 * 1024
_MIN_TIMEOUT = 2  # from the calls that radkawar/stackd recorded
_RANGES = {
    # The AWS CDK allows a `timeout` of 120, but ECS refuses more than 60 (cdk-preflight's healthcheck-timeout-range).
    "healthCheck": {"interval": (5, 300), "timeout": (2, 60), "retries": (1, 10), "startPeriod": (0, 300)},
    "restartPolicy": {"restartAttemptPeriod": (60, 1800)},
}


def check_limits(task: Resource) -> Iterator[Finding]:
    """Flags counts and ranges beyond ECS's limits.

    They are from the failed deployments of badmintoncryer/cdk-preflight, unless another source is given.
    """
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
                yield refused(node, f"{node} is {quoted(node.number)}", f"write a number from {low} to {high}")
    for timeout in (container["startTimeout"], container["stopTimeout"]):
        if timeout.number is not None and timeout.number < _MIN_TIMEOUT:  # the provider sends a 0 too
            fix = f"write at least {_MIN_TIMEOUT}, or leave `{timeout}` out"
            yield refused(timeout, f"{timeout} is {quoted(timeout.number)}", fix)


def _is_too_large(task: Resource) -> bool:
    """Whether the definition is over ECS's size limit.

    Counts only what the provider sends, without white space. How ECS counts the rest is not known.
    """
    if 4 * len(task["containerDefinitions"].text or "") <= _MAX_BYTES or task.decoded.faulty:
        return False
    sent = json.dumps(task.decoded.sent, default=dict, separators=(",", ":"), ensure_ascii=False)
    if task.placeholders:
        sent = task.placeholders.usual.sub("", sent)  # the real value may be shorter
    return len(sent.encode()) > _MAX_BYTES


def check_sizes(task: Resource) -> Iterator[Finding]:
    """Checks the CPU and memory of the containers, against each other and against the task's."""
    cpu, memory = task_size(task, "cpu"), task_size(task, "memory")
    if cpu is None and task["cpu"].is_set:
        yield refused(task["cpu"], "the task's `cpu` is not a number", 'write CPU units, such as `"256"`')
    containers = list(task.containers)
    yield from _sum(task, containers, "cpu", "cpu", cpu)  # klothoplatform/klotho#892
    # Fargate asks for the task's memory first, and that cures this too.
    needs_own_memory = is_unset(task["memory"]) and not on_fargate(task)
    faults = [fault for each in filter(is_whole, containers) if (fault := _memory(each, memory, needs_own_memory))]
    # cloudnativedaysjp/dreamkast-infra#4766. Hard limits are not summed: real definitions overcommit them.
    yield from faults or _sum(task, containers, "memoryReservation", "memory", memory)


def task_size(task: Resource, name: str) -> int | None:
    size = read_size(name, task[name].value)
    return size.amount if size else None


def _sum(task: Resource, containers: list[Node], field: str, name: str, limit: int | None) -> Iterator[Finding]:
    total = sum(container[field].number or 0 for container in containers)
    if limit and total > limit:
        problem = f"the containers' `{field}` adds up to {quoted(total)}, and the task's `{name}` is {quoted(limit)}"
        yield refused(task[name], problem, f"raise the task's `{name}`, or lower the containers' `{field}`")


def _memory(container: Node, task_memory: int | None, needs_own_memory: bool) -> Finding | None:
    hard, soft = container["memory"], container["memoryReservation"]
    if needs_own_memory and hard.number == 0:  # ansible/ansible#67647
        return refused(hard, f"{hard} is 0, and the task sets no `memory`", "write a size in MiB")
    if needs_own_memory and hard.absent and (soft.absent or soft.number == 0):  # aws/aws-cli#4453
        return refused(hard, "neither it nor the task sets `memory`", "set `memory` on one, or `memoryReservation`")
    if hard.number and task_memory and hard.number > task_memory:  # pulumi/pulumi-awsx#1220
        return refused(
            hard,
            f"{hard} is {quoted(hard.number)}, and the task's is {quoted(task_memory)}",
            "raise the task's `memory`",
        )
    if hard.number and soft.number and soft.number > hard.number:
        return refused(
            soft, f"{soft} is {quoted(soft.number)}, and `memory` is {quoted(hard.number)}", "reserve at most `memory`"
        )
    return None

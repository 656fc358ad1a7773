"""The CPU and memory of the containers, against each other and against the task's."""

from collections.abc import Iterator

from ...ecs.sizes import read_size
from ...model import Finding, Node, Resource
from .common import is_unset, is_whole, on_fargate, refused


def check(task: Resource) -> Iterator[Finding]:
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
        problem = f"the containers' `{field}` adds up to {total}, and the task's `{name}` is {limit}"
        yield refused(task[name], problem, f"raise the task's `{name}`, or lower the containers' `{field}`")


def _memory(container: Node, task_memory: int | None, needs_own_memory: bool) -> Finding | None:
    hard, soft = container["memory"], container["memoryReservation"]
    if needs_own_memory and hard.number == 0:  # ansible/ansible#67647
        return refused(hard, f"{hard} is 0, and the task sets no `memory`", "write a size in MiB")
    if needs_own_memory and hard.absent and (soft.absent or soft.number == 0):  # aws/aws-cli#4453
        return refused(hard, "neither it nor the task sets `memory`", "set `memory` on one, or `memoryReservation`")
    if hard.number and task_memory and hard.number > task_memory:  # pulumi/pulumi-awsx#1220
        return refused(hard, f"{hard} is {hard.number}, and the task's is {task_memory}", "raise the task's `memory`")
    if hard.number and soft.number and soft.number > hard.number:
        return refused(soft, f"{soft} is {soft.number}, and `memory` is {hard.number}", "reserve at most `memory`")
    return None

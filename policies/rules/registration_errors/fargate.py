"""What Fargate requires and excludes, and what the agent cannot do without an execution role."""

import re
from collections.abc import Iterator, Sequence

from ...model import Finding, Node, Resource, listed, quoted
from ...model.quoting import quoted_name
from .common import is_unset, is_whole, on_fargate, refused
from .limits import task_size

_GIB = 1024
_MEMORY_BY_CPU: dict[int, Sequence[int]] = {
    256: (512, _GIB, 2 * _GIB),
    512: range(_GIB, 4 * _GIB + 1, _GIB),
    1024: range(2 * _GIB, 8 * _GIB + 1, _GIB),
    2048: range(4 * _GIB, 16 * _GIB + 1, _GIB),
    4096: range(8 * _GIB, 30 * _GIB + 1, _GIB),
    8192: range(16 * _GIB, 60 * _GIB + 1, 4 * _GIB),
    16384: range(32 * _GIB, 120 * _GIB + 1, 8 * _GIB),
    32768: (60 * _GIB, 120 * _GIB, 244 * _GIB),  # pulumi/pulumi-awsx#2053
}
_MAX_STOP_TIMEOUT = 120
_MIN_WINDOWS_CPU = 1024  # cdk-preflight's fargate-windows-cpu-under-1vcpu
_ECR_IMAGE = re.compile(r"\d{12}\.dkr\.ecr\.")


def check_fargate(task: Resource) -> Iterator[Finding]:
    """Flags what Fargate needs or refuses. The exclusions are mostly from badmintoncryer/cdk-preflight."""
    if not on_fargate(task):
        return
    mode = task["networkMode"]
    if is_unset(mode) or (mode.known and mode.text != "awsvpc"):
        yield refused(mode, "Fargate needs the network mode `awsvpc`", f"set `{mode}` to `awsvpc`")
    yield from _size(task)
    for node, what in _excluded(task):
        yield refused(node, f"Fargate does not support {what or node}", "remove it, or run the task on EC2")
    for container in task.containers:
        timeout = container["stopTimeout"]
        if (timeout.number or 0) > _MAX_STOP_TIMEOUT:
            yield refused(
                timeout, f"{timeout} is {quoted(timeout.number)}", f"on Fargate, write at most {_MAX_STOP_TIMEOUT}"
            )


def _size(task: Resource) -> Iterator[Finding]:
    if missing := [name for name in ("cpu", "memory") if is_unset(task[name])]:
        yield refused(task[missing[0]], f"Fargate needs the task's {listed(missing)}", f"set {listed(missing)}")
    cpu, memory = task_size(task, "cpu"), task_size(task, "memory")
    if cpu is None or cpu > max(_MEMORY_BY_CPU):  # a larger size may be newer than this table
        return
    allowed = _MEMORY_BY_CPU.get(cpu)
    system = task["runtimePlatform"]["operatingSystemFamily"].text or ""
    if system.startswith("WINDOWS") and cpu < _MIN_WINDOWS_CPU:
        fix = f"write a `cpu` of at least {_MIN_WINDOWS_CPU}, with a `memory` that suits it"
        yield refused(task["cpu"], f"Fargate has no Windows size with `cpu` {quoted(cpu)}", fix)
    elif allowed is None:
        yield refused(
            task["cpu"], f"Fargate has no size with `cpu` {quoted(cpu)}", f"write {_choices(list(_MEMORY_BY_CPU))}"
        )
    elif memory is not None and memory not in allowed:
        problem = f"Fargate has no size with `cpu` {quoted(cpu)} and `memory` {quoted(memory)}"
        yield refused(task["memory"], problem, f"with this `cpu`, write a `memory` of {_choices(allowed)}")


def _choices(sizes: Sequence[int]) -> str:
    if isinstance(sizes, range):
        return f"`{sizes[0]}` to `{sizes[-1]}`, in steps of {sizes.step}"
    return listed(map(str, sizes), "or")


def _excluded(task: Resource) -> Iterator[tuple[Node, str | None]]:
    """Each setting that Fargate refuses, with words for it if its path does not say enough."""
    nodes = [task["ipcMode"], task["placementConstraints"]]
    for volume in task["volumes"]:
        nodes += [volume["hostPath"], volume["dockerVolumeConfiguration"]]
    if task["pidMode"].text == "host":
        yield task["pidMode"], "the `pidMode` `host`"
    for container in task.containers:
        linux = container["linuxParameters"]
        nodes += [container["privileged"], container["dockerSecurityOptions"]]
        nodes += [linux["devices"], linux["sharedMemorySize"], linux["maxSwap"]]
        for added in linux["capabilities"]["add"]:
            if added.text and added.text != "SYS_PTRACE":
                yield added, f"{added}: only `SYS_PTRACE` can be added"
        for requirement in container["resourceRequirements"]:
            if requirement["type"].text == "GPU":
                yield requirement, f"the GPU in {requirement}"
    yield from ((node, None) for node in nodes if node.is_set)


def check_execution_role(task: Resource) -> Iterator[Finding]:
    role = task["executionRoleArn"]
    if is_unset(role) and (need := next(_needs(task), None)):
        yield refused(role, f"the task has no `{role}`, but {need}", f"set `{role}`")


def _needs(task: Resource) -> Iterator[str]:
    fargate = on_fargate(task)
    for container in filter(is_whole, task.containers):
        name = f'container "{quoted_name(container.container_name or "")}"'
        # An entry whose name is unknown may stand for a whole list, and that may be empty.
        if any(secret.known and not secret["name"].unknown for secret in container["secrets"]):  # fabfuel/ecs-deploy#87
            yield f"{name} has `secrets`"
        if fargate and container["logConfiguration"]["logDriver"].text == "awslogs":
            yield f"{name} uses `awslogs` on Fargate"
        if fargate and _ECR_IMAGE.match(container["image"].text or ""):
            yield f"{name} pulls from ECR on Fargate"

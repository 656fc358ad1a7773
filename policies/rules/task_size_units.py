"""Flags a task's `cpu` or `memory` that is written with a unit.

ECS accepts `1 vCPU` and `2 GB`, and stores `1024` and `2048`. The provider compares the strings.
"""

from collections.abc import Iterator

from ..ecs.task_fields import UNITS, read_size
from ..model import Context, Finding, Resource, Rule, quoted
from ..rulekit.advice import API_REFERENCE, REPLACES
from ..rulekit.samples import example, sample_task


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for name, unit in UNITS.items():
        size = read_size(name, task[name].value)
        if size and size.has_unit:
            yield task[name].finding(
                f"the task's `{name}` is written in {unit}",
                f"ECS stores a plain number, {REPLACES}",
                f'write `"{quoted(size.amount)}"`',
                explains=[task[name]],
            )


RULE = Rule(
    name="task-size-units",
    description="A task's cpu and memory should be plain numbers.",
    title="Task sizes are plain numbers",
    level="advisory",
    severity="high",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    reads_containers=False,
    fix="Write `cpu` in CPU units and `memory` in MiB.",
    evidence=(API_REFERENCE + "API_RegisterTaskDefinition.html",),
    example=example(sample_task({}, cpu="1 vCPU", memory="2 GB"), sample_task({}, cpu="1024", memory="2048")),
)

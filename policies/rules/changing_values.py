"""Flags a container that holds the time of this run.

A value such as `new Date().toISOString()` or `Date.now()` is different each time, so every `pulumi up` replaces the
task definition. The policy reads ISO 8601, and epoch seconds or milliseconds, within about a minute of now. In a stack
export it also takes the time at which the task definition was created. Any other time, such as a commit's, is fine.
"""

import time
from collections.abc import Iterator

from ..model import Context, Finding, Node, Resource, Rule
from ..rulekit.advice import REPLACES
from ..rulekit.clock import holds_time_of, times_in
from ..rulekit.samples import example, sample_task
from ..rulekit.strings import strings_matching

FIX = "remove the time, or use the commit's"


def check(task: Resource, _: Context) -> Iterator[Finding]:
    for node in clocks(task):
        yield node.finding(f"{node} holds the time of the run", f"It is different each time, {REPLACES}", FIX)


def clocks(task: Resource) -> Iterator[Node]:
    def holds_the_time(text: str) -> bool:
        return holds_time_of(time.time(), text) or holds_time_of(task.program.run_at, text)

    if holds_the_time(task["containerDefinitions"].text or ""):
        yield from strings_matching(task.containers, holds_the_time)


def _stamped(value: str) -> Resource:
    task = sample_task({"environment": [{"name": "RELEASED_AT", "value": value}]})
    return task.with_program(run_at=next(times_in("2026-01-15T09:30:00Z")))


RULE = Rule(
    name="changing-values",
    description="A container should not hold the current time.",
    title="No clock in a container",
    level="advisory",
    severity="high",
    tags=("task-definition", "clock"),
    why=__doc__,
    check=check,
    fix="Remove the time, or use the commit's. To redeploy on every run, use the service's `triggers`.",
    evidence=("HHS/simpler-grants-gov#8831",),
    example=example(_stamped("2026-01-15T09:30:00Z"), _stamped("2026-01-14T17:05:12Z")),
)

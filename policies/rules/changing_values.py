"""Flags a value that is new on every run, such as `Date.now()` or a random id.

The pack sees one run, so it finds only a clock in a container: ISO 8601, or epoch seconds or milliseconds, within about
a minute of the run. `why` compares two previews, so it finds any changing value that reaches ECS, also upstream, as in
an image's `buildArgs`. Exempt a resource that changes on purpose, as a service's `triggers` do.
"""

import time
from collections.abc import Iterator

from ..model import Context, Finding, Node, Resource, Rule
from ..rulekit.advice import REPLACES
from ..rulekit.clock import holds_time_of, times_in
from ..rulekit.samples import example, sample_task
from ..rulekit.strings import strings_matching

FIX = "take the time of the run out of the value, or use the time of the commit"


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
    description="A value should not be new on every run.",
    title="No value changes on every run",
    level="advisory",
    severity="high",
    tags=("task-definition", "clock"),
    why=__doc__,
    check=check,
    fix="Use a stable value, such as the commit's. To redeploy on every run, use the service's `triggers`.",
    evidence=("HHS/simpler-grants-gov#8831",),
    example=example(_stamped("2026-01-15T09:30:00Z"), _stamped("2026-01-14T17:05:12Z")),
)

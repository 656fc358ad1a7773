"""Finds the services that a preview would move back to an older revision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..ecs.task_fields import read_revision
from ..model import SERVICE, Resource
from ..readers import Step
from ..rulekit.advice import how_to_ignore


@dataclass(frozen=True)
class Rollback:
    service: Resource
    running: int
    planned: int
    fix: str


def find_rollbacks(steps: Iterable[Step]) -> Iterator[Rollback]:
    for step in steps:
        if step.new.type != SERVICE or step.operation not in ("update", "replace") or not step.old:
            continue
        # Under `ignoreChanges` the new inputs hold the old revision too, but the provider does not count it.
        if step.new.ignores("taskDefinition") or (step.reasons and "taskDefinition" not in step.reasons):
            continue
        running = read_revision(step.old.outputs.get("taskDefinition"))
        planned = read_revision(step.new["taskDefinition"].value)
        if running and planned and running.family == planned.family and planned.number < running.number:
            fix = (
                "if CI deploys the image, use `liveImages` (Python: `live_images`). "
                f"If something else owns the revisions, {how_to_ignore(step.new, 'taskDefinition')}"
            )
            yield Rollback(step.new, running.number, planned.number, fix)

"""What the deployed state of a task definition says about its next run."""

from dataclasses import replace

from ..model import Resource
from .difference import Difference
from .resources import as_stored, compare_resources, why_unreadable


def as_last_sent(task: Resource) -> Resource:
    """The task with the inputs from which ECS stored its outputs."""
    if task.last_inputs is None:
        return task
    return replace(task, inputs=task.last_inputs, last_inputs=None, placeholders=None)


def perpetual_differences(task: Resource) -> list[Difference]:
    """Where ECS stored something else than was last sent, unless the program has mended that since."""
    if not task.outputs:
        return []
    last_sent = as_last_sent(task)
    stored = as_stored(last_sent)
    differences = compare_resources(stored, last_sent).differences
    if last_sent is task or not differences:
        return differences
    remaining = {difference.address for difference in compare_resources(stored, task).differences}
    text_is_unknown = bool(why_unreadable(task))
    return [
        difference
        for difference in differences
        if difference.address in remaining or (text_is_unknown and difference.input == "containerDefinitions")
    ]

"""What the deployed state of a task definition says about its next run."""

from collections.abc import Sequence
from dataclasses import replace

from ..model import Deployed, Finding, NamedAddress, Resource
from ..model.opaque import is_readable
from ..model.resource_types import about
from .difference import Difference, enclosing
from .inputs import as_compared
from .resources import as_stored, compare_resources, why_unreadable


def as_last_sent(task: Resource) -> Resource:
    """The task with the inputs from which ECS stored its outputs."""
    if not task.deployed or task.deployed.last_inputs is None:
        return task
    return replace(task, inputs=task.deployed.last_inputs, deployed=Deployed(task.outputs), placeholders=None)


def perpetual_differences(task: Resource) -> list[Difference]:
    """Finds where ECS stored something else than was last sent, unless the program has fixed that since."""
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


def refuted(task: Resource, findings: Sequence[Finding]) -> list[Finding]:
    """Returns the findings whose prediction did not come true: ECS stored that place exactly as it is sent."""
    predictions = [each for each in findings if each.explains and task.output(each.input).known]
    # With `trackLatest`, the outputs may be those of someone else's revision.
    if not predictions or about(task.type).compared_by != "model" or task["trackLatest"].value is True:
        return []
    stored = as_stored(task)
    if why_unreadable(stored) or why_unreadable(task):
        return []
    comparison = compare_resources(stored, task)
    seen = (each.address for each in (*comparison.differences, *comparison.forgiven) if not each.reordered)
    changed = {enclosing(address)[0] for address in (*seen, *comparison.pending)}
    above_changes = {above for address in changed for above in enclosing(address)}

    def came_true(address: NamedAddress) -> bool:
        return () in changed or address in above_changes or not changed.isdisjoint(enclosing(address))

    return [
        each
        for each in predictions
        if is_readable(task[each.input].value) and not any(came_true(as_compared(place)) for place in each.explains)
    ]

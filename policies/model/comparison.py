"""Compares what ECS stored with what a program sends, as far as both can be read."""

from dataclasses import replace

from ..provider.compare import compare_containers
from ..provider.compare_inputs import REPLACING_INPUTS, compare_input
from ..provider.difference import Comparison, Difference, Named
from .resource import Resource
from .text import format_path, printable_name
from .values import Opaque, is_readable


def as_stored(task: Resource) -> Resource:
    """The task as its outputs describe it. An input that they do not mention was stored as it was sent."""
    return replace(task, inputs={**task.inputs, "containerDefinitions": None, **(task.outputs or {})}, outputs=None)


def why_unreadable(task: Resource) -> str | None:
    """Completes "containerDefinitions ...", if they cannot be compared."""
    text = task["containerDefinitions"].value
    if text is Opaque.HIDDEN:
        return "holds a secret, and is hidden"
    if text is Opaque.UNKNOWN:
        return "is not known until `pulumi up`"
    if not isinstance(text, str):
        return "is missing, or is not a string"
    if task.definition.unreadable:
        return task.definition.unreadable.problem
    if any(violation.keyword == "type" for violation in task.definition.violations):
        return "has a value of the wrong type, so the provider cannot read it"
    return None


def compare_tasks(old: Resource, new: Resource) -> Comparison:
    """Leaves out each input that is ignored, or that cannot be read on both sides."""
    comparison = Comparison()
    if not (new.ignores("containerDefinitions") or why_unreadable(old) or why_unreadable(new)):
        comparison = compare_containers(
            old.definition.containers,
            new.definition.containers,
            new.provider_version,
            awsvpc=(new["networkMode"].text or old["networkMode"].text) == "awsvpc",
        )
    for name in REPLACING_INPUTS:
        before, after = old[name].value, new[name].value
        if before != after and is_readable(before) and is_readable(after) and not new.ignores(name, partly=True):
            comparison.differences += compare_input(name, before, after)
    return comparison


def locate(difference: Difference) -> tuple[str | None, str]:
    """The container, and the path within it, such as `environment[PORT].value`."""
    first, *rest = difference.path or ("containerDefinitions",)
    container, steps = (first.name, rest) if isinstance(first, Named) else (None, [first, *rest])
    parts = (f"[{printable_name(step.name)}]" if isinstance(step, Named) else format_path((step,)) for step in steps)
    return container, "".join(part if part.startswith("[") else f".{part}" for part in parts).removeprefix(".")


def subject(difference: Difference) -> str:
    """What differs, for use in a sentence."""
    _, path = locate(difference)
    last = difference.path[-1] if difference.path else None
    what = f"`{path}`" if path else "this container"
    if difference.reordered:
        return f"the order of {what}"
    return f"a repeat of {what}" if isinstance(last, Named) and last.occurrence else what


def stored_against_sent(difference: Difference) -> str:
    return {
        "removed": "ECS stored {}; the program does not send it",
        "added": "the program sends {}; ECS did not store it",
        "changed": "{} is not stored as the program sends it",
    }[difference.change].format(subject(difference))

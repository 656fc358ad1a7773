"""Compares what AWS stored with what a program sends, as far as both can be read."""

from dataclasses import replace

from ..jsontext.placeholders import Pending
from ..model import Opaque, Resource
from ..model.opaque import is_readable
from .container_changes import compare_containers
from .difference import Comparison
from .inputs import TASK_INPUTS


def as_stored(task: Resource) -> Resource:
    """The task as its outputs describe it. An input that they do not mention was stored as it was sent."""
    stored = {**task.inputs, "containerDefinitions": None, **task.outputs}
    for name in ("runtimePlatform", "volumes"):
        if stored.get(name) is not None:
            stored[name] = TASK_INPUTS.as_stored(name, stored[name])
    return replace(task, inputs=stored, deployed=None)


def why_unreadable(task: Resource) -> str | None:
    """Says why the containers cannot be compared, or None if they can. It completes "containerDefinitions ..."."""
    text = task["containerDefinitions"].value
    if text is Opaque.HIDDEN:
        return "holds a secret, and is hidden"
    if text is Opaque.UNKNOWN:
        return "is not known until `pulumi up`"
    if not isinstance(text, str):
        return "is missing, or is not a string"
    if task.decoded.unreadable:
        return task.decoded.unreadable.problem
    if has_only_placeholders(task):
        return "holds nothing but placeholders. Fill them in first"
    if any(violation.keyword == "type" for violation in task.decoded.violations):
        return "has a value of the wrong type, so the provider cannot read it"
    return None


def has_only_placeholders(task: Resource) -> bool:
    containers = task.decoded.sent if task.placeholders else ()  # a stack export has none, and need not be decoded
    return bool(containers) and all(isinstance(container, Pending) for container in containers)


def compare_resources(old: Resource, new: Resource) -> Comparison:
    """Compares every input that is not ignored, and that can be read on both sides."""
    comparison = Comparison()
    if not (new.ignores("containerDefinitions") or why_unreadable(old) or why_unreadable(new)):
        modes = [task["networkMode"] for task in (new, old)]
        mode = next((each.value for each in modes if each.value not in (None, "", Opaque.NOT_GIVEN)), None)
        awsvpc = mode in ("awsvpc", Opaque.HIDDEN, Opaque.UNKNOWN)  # a `hostPort` is not blamed on a guess
        comparison = compare_containers(old.decoded.sent, new.decoded.sent, new.provider_version, awsvpc=awsvpc)
    for name in TASK_INPUTS.replacing:
        if old.inputs.get(name) == new.inputs.get(name):
            continue
        before, after = old[name].value, new[name].value
        if is_readable(before) and is_readable(after) and not new.ignores(name, partly=True):
            comparison.differences += TASK_INPUTS.differences(name, before, after)
    return comparison

"""Says why a task definition could not be checked, and how it can be."""

from dataclasses import replace

from ..compare.inputs import TASK_INPUTS
from ..compare.resources import has_only_placeholders, why_unreadable
from ..jsontext.placeholders import Pending
from ..model import SERVICE, TASK_DEFINITION, NamedAddress, Opaque, Resource, listed
from ..model.opaque import is_hidden, leaves
from ..readers import Document
from .flow import Flow


def why_not_checked(command: str, *sides: Resource) -> str | None:
    """`sides` are the task as it is sent and, if that is at hand, as it was stored."""
    for task in sides:
        if reason := why_text_not_checked(task, command):
            return reason
    return why_inputs_not_checked(command, *sides)


def why_text_not_checked(task: Resource, command: str) -> str | None:
    reason, text = why_unreadable(task), task["containerDefinitions"]
    if not reason:
        return None
    if text.value is Opaque.HIDDEN:
        reason += f". {_show_secrets(command)}"
    elif text.unknown and task.urn.startswith("urn:"):
        reason += ". To see inside it, run `ecs-diff-guard why`"
    elif task.inputs.get("containerDefinitions") is Opaque.UNKNOWN:  # pasted from a preview
        reason += f". To explain what is deployed, run `pulumi preview --json | ecs-diff-guard {command} -`"
    elif text.unknown:
        reason = "is one placeholder as a whole. Fill the template in first"
    return f"containerDefinitions {reason}"


def why_inputs_not_checked(command: str, *sides: Resource) -> str | None:
    hidden = [
        name
        for name in TASK_INPUTS.replacing
        if any(name in task.inputs and is_hidden(task.inputs[name]) for task in sides) and not sides[0].ignores(name)
    ]
    if not hidden:
        return None
    return f"{listed(hidden)} {'is' if len(hidden) == 1 else 'are'} secret, and hidden. {_show_secrets(command)}"


def why_policies_cannot_tell(task: Resource) -> str | None:
    """For `check`, where text that the provider cannot read is a finding, and no gap."""
    if isinstance(task["containerDefinitions"].value, Opaque) or has_only_placeholders(task):
        return why_text_not_checked(task, "check")
    if task.output("containerDefinitions").value is Opaque.HIDDEN:
        return f"what ECS stored for containerDefinitions is secret, and hidden. {_show_secrets('check')}"
    return why_inputs_not_checked("check", task, replace(task, inputs=task.outputs))


def placeholders_in(task: Resource) -> dict[NamedAddress, str]:
    """The form of each, by its place."""
    places = {task.at(address).named_address: pending.form for address, pending in task.decoded.pending.items()}
    for name, value in task.inputs.items() if task.placeholders else ():
        if pending := next((leaf for leaf in leaves(value) if isinstance(leaf, Pending)), None):
            places[name,] = pending.form
    return places


def services_without_a_task(document: Document) -> list[Resource]:
    """Those that show a sign of a task definition that the preview cannot reach."""
    services = [each for each in document.resources if each.type == SERVICE and each["taskDefinition"].unknown]
    if not services or document.failed:
        return []
    flow, tasks = Flow(document), (each.urn for each in document.resources if each.type == TASK_DEFINITION)
    givers = {giver for urn in tasks for giver in (urn, *flow.components_around(urn))}
    return [
        each
        for each in services
        if not each.sources("taskDefinition", TASK_DEFINITION)
        and givers.isdisjoint(each.program.dependencies.get("taskDefinition", ()))
        and "taskDefinition" in each.program.dependencies
    ]


def _show_secrets(command: str) -> str:
    return f"Run `pulumi stack export --show-secrets | ecs-diff-guard {command} -`"

"""Says what could not be checked, why not, and how it can be."""

from collections.abc import Iterator
from dataclasses import replace

from ..compare.inputs import TASK_INPUTS
from ..compare.resources import has_only_placeholders, why_unreadable
from ..jsontext.placeholders import Pending
from ..model import SERVICE, TASK_DEFINITION, NamedAddress, Opaque, Resource, listed
from ..model.opaque import is_hidden, leaves
from ..model.resource import name_in, types_in
from ..readers import Document
from .changes import Changes
from .evidence import Hindrance, HookState, Live
from .result import Gap

_FAILED = "the preview failed, so it may not have reached every resource. Fix its error, and preview again"
_UNREAD = "no policy reads this type of ECS resource"
_IN_AN_APPLY = (
    "its task definition is not known yet, and comes from none in this preview. "
    "One that is made inside an `apply` does not exist until that can run"
)
_AFTER_UP = "run this again after `pulumi up`"
_OUT_OF_THE_APPLY = f"{_AFTER_UP}, or make the task definition outside the `apply` and pass it the Outputs"
_REPLAY = "pass --replay, which runs your callbacks on placeholders, with their side effects"
_UNKNOWN = "containerDefinitions is not known until `pulumi up`"
_BY_A_CALLBACK = "the program's own callback makes it, from values that are not known yet"
_UNFIT = "a number or a list in it is not known yet, or a callback fails on the placeholder or gives a wrong type"
_FOR_THE_SECRETS: dict[Hindrance | None, str] = {
    "no pipe": "run `pulumi stack export --show-secrets | ecs-diff-guard explain -`",
    "no plan": "fix the preview first: one that fails gives no secrets",
    "no export": "see why `pulumi stack export --show-secrets` fails",
    "no passphrase": "set the stack's passphrase",
    None: "preview with the policy pack, which is given the secrets",
}
_WITHOUT_THE_HOOK: dict[HookState, str] = {
    "switched off": "unset ECS_DIFF_GUARD_PLACEHOLDERS",
    **dict.fromkeys(("stood back", "failed"), f"use `previewable` in the program, or {_AFTER_UP}"),
}


def gaps_of(document: Document) -> Iterator[Gap]:
    """Finds the gaps that are not about one task definition: a failed preview, and resources that cannot be read."""
    if document.failed:
        yield Gap(document.name, _FAILED, failed=True)
    for urn in document.unread:
        unread = Resource(types_in(urn)[-1], name_in(urn), urn, {})
        yield Gap(document.name, _UNREAD, resource=unread, next_step="see `pulumi preview --diff`")
    for service in _find_services_without_a_task(document):
        yield Gap(document.name, _IN_AN_APPLY, resource=service, next_step=_OUT_OF_THE_APPLY)


def find_gap_in_a_live_stack(task: Resource, file: str, live: Live) -> Gap | None:
    """Says why `why` could not check a task definition, and what to do next. None if it could."""
    if not why_policies_cannot_tell(task):
        return None
    events = live.hook_events.get(task.urn, ())
    if not (task["containerDefinitions"].unknown or task.decoded.pending):
        return Gap(file, "a secret in it stayed hidden", resource=task, next_step=_FOR_THE_SECRETS[live.hindrance])
    if "callback" in events:
        return Gap(file, _BY_A_CALLBACK, resource=task, next_step=_REPLAY)
    reason = _UNFIT if "unfit" in events else _UNKNOWN
    return Gap(file, reason, resource=task, next_step=_WITHOUT_THE_HOOK.get(live.hook, _AFTER_UP))


def find_partial_gap(task: Resource, file: str, live: Live) -> Gap | None:
    """Says which part of a checked task definition `why` could not see. None if it saw all of it."""
    if "callback" in live.hook_events.get(task.urn, ()):
        return Gap(file, "a callback makes a part", resource=task, next_step=_REPLAY, is_partial=True)
    if placeholders_in(task) or task.urn in live.replayed:
        return Gap(file, "some values are not known yet", resource=task, next_step=_AFTER_UP, is_partial=True)
    return None


def why_not_checked(command: str, *sides: Resource) -> str | None:
    """Says why a task definition cannot be compared. `sides` are what is sent and, if at hand, what was stored."""
    for task in sides:
        if reason := why_text_not_checked(task, command):
            return reason
    return why_inputs_not_checked(command, *sides)


def why_text_not_checked(task: Resource, command: str) -> str | None:
    """Says why the containers cannot be read, with advice that fits `command`. None if they can."""
    reason = why_unreadable(task)
    text = task["containerDefinitions"]
    if not reason:
        return None
    if text.value is Opaque.HIDDEN:
        reason += f". {_advise_showing_secrets(command)}"
    elif text.unknown and task.urn.startswith("urn:"):
        reason += ". To see inside it, run `ecs-diff-guard why`"
    elif task.inputs.get("containerDefinitions") is Opaque.UNKNOWN:  # pasted from a preview
        reason += f". To explain what is deployed, run `pulumi preview --json | ecs-diff-guard {command} -`"
    elif text.unknown:
        reason = "is one placeholder as a whole. Fill the template in first"
    return f"containerDefinitions {reason}"


def why_inputs_not_checked(command: str, *sides: Resource) -> str | None:
    """Names the other immutable inputs that are hidden secrets. None if there are none."""
    hidden = [
        name
        for name in TASK_INPUTS.replacing
        if any(name in task.inputs and is_hidden(task.inputs[name]) for task in sides) and not sides[0].ignores(name)
    ]
    if not hidden:
        return None
    return (
        f"{listed(hidden)} {'is' if len(hidden) == 1 else 'are'} secret, and hidden. {_advise_showing_secrets(command)}"
    )


def why_policies_cannot_tell(task: Resource) -> str | None:
    """Says why the policies cannot check a task definition. Text that is only malformed is a finding, and no gap."""
    if isinstance(task["containerDefinitions"].value, Opaque) or has_only_placeholders(task):
        return why_text_not_checked(task, "check")
    if task.output("containerDefinitions").value is Opaque.HIDDEN:
        return f"what ECS stored for containerDefinitions is secret, and hidden. {_advise_showing_secrets('check')}"
    return why_inputs_not_checked("check", task, replace(task, inputs=task.outputs))


def placeholders_in(task: Resource) -> dict[NamedAddress, str]:
    """Finds the placeholders in a task definition. Gives the form of each, such as `${NAME}`, by its place."""
    if not task.placeholders:
        return {}
    places = {task.at(address).named_address: pending.form for address, pending in task.decoded.pending.items()}
    for name, value in task.inputs.items():
        if pending := next((leaf for leaf in leaves(value) if isinstance(leaf, Pending)), None):
            places[name,] = pending.form
    return places


def _find_services_without_a_task(document: Document) -> list[Resource]:
    """Finds the services whose unknown task definition comes from none in this preview, as when an `apply` makes it."""
    services = [each for each in document.resources if each.type == SERVICE and each["taskDefinition"].unknown]
    if not services or document.failed:
        return []
    changes = Changes(document)
    tasks = (each.urn for each in document.resources if each.type == TASK_DEFINITION)
    givers = {giver for urn in tasks for giver in (urn, *changes.components_around(urn))}
    return [
        each
        for each in services
        if not each.sources("taskDefinition", TASK_DEFINITION)
        and givers.isdisjoint(each.program.dependencies.get("taskDefinition", ()))
        and "taskDefinition" in each.program.dependencies
    ]


def _advise_showing_secrets(command: str) -> str:
    return f"Run `pulumi stack export --show-secrets | ecs-diff-guard {command} -`"

"""Works out why a task definition is replaced, from a model of the provider's comparison."""

from collections.abc import Sequence
from dataclasses import replace

from ..compare.difference import Difference, enclosing
from ..compare.inputs import TASK_INPUTS
from ..compare.resources import as_stored, compare_resources, why_unreadable
from ..jsontext.placeholders import PLACEHOLDER
from ..model import NamedAddress, Opaque, Resource, listed
from ..model.opaque import is_readable
from ..readers import Step
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.run import remediate
from .coverage import placeholders_in, why_not_checked, why_text_not_checked
from .explanation import Basis, Cause, Explanation
from .origins import clocks_in, doubt_tracked_revision, find_origins, recognise_hashed_family
from .predictions import predictions_for_task, with_policy

_NOT_REPLACED = {"create": "will be created", "delete": "will be deleted"}
FORCED = {
    "taint": "It is tainted, so Pulumi replaces it whatever differs. `pulumi state untaint` removes the mark",
    "replaceWith": "A resource in its option `replaceWith` is replaced, so Pulumi replaces it whatever differs",
    "replacementTrigger": "Its option `replacementTrigger` changed, so Pulumi replaces it whatever differs",
    "--replace": "The command asks for its replacement, as with `--replace`",
}
_IGNORED = "`ignoreChanges` covers containerDefinitions, so no difference in them counts"


def explain_files(old: Resource, new: Resource, warn: Warn) -> Explanation:
    explanation = _explain_pair(old, new, Basis.TWO_FILES, warn)
    if explanation.not_checked:
        explanation.not_checked = f"in {'NEW' if why_unreadable(new) else 'OLD'}, {explanation.not_checked}"
    about_host_port = any(cause.difference.address[-1:] == ("hostPort",) for cause in explanation.causes)
    if about_host_port and not (old["networkMode"].known or new["networkMode"].known):
        explanation.notes.append("Neither file gives the network mode. If it is awsvpc, pass --network-mode awsvpc")
    return explanation


def explain_deployed(task: Resource, settings: Sequence[Setting], warn: Warn) -> Explanation:
    explanation = _explain_pair(as_stored(task), remediate(task, settings, warn), Basis.STORED, warn)
    explanation.causes += clocks_in(task)
    if task["trackLatest"].value is True:
        doubt_tracked_revision(explanation)
    if task.ignores("containerDefinitions"):
        explanation.notes.append(_IGNORED)
    return explanation


def explain_step(step: Step, warn: Warn) -> Explanation:
    if step.operation != "replace" or not step.old or not step.before_refresh:
        fate = f"It {_NOT_REPLACED.get(step.operation, 'is not replaced')}"
        # Of any other, Pulumi's own verdict is the answer, even if the text is secret.
        needs_text = step.operation == "create" or not isinstance(step.new["containerDefinitions"].value, Opaque)
        not_checked = why_text_not_checked(step.new, "explain") if needs_text else None
        return Explanation(step.new, step.new, not_checked, notes=[fate], operation=step.operation)
    explanation = _explain_replacement(as_stored(step.old), step.new, step.before_refresh, warn)
    find_origins(explanation, step.before_refresh)
    _add_unreadable_inputs(explanation, step)
    recognise_hashed_family(explanation, step.before_refresh)
    if step.forced_by:
        explanation.notes.append(FORCED[step.forced_by])
    if not (explanation.causes or explanation.not_checked or explanation.notes or explanation.pending):
        reasons = f" because of {listed(sorted(step.reasons))}" if step.reasons else ""
        explanation.notes.append(
            f"Pulumi still replaces it{reasons}. "
            f"If the provider is not {step.new.provider_version}, pass --provider-version"
        )
    return replace(explanation, operation=step.operation, forced=bool(step.forced_by))


def _explain_replacement(stored: Resource, new: Resource, last_run: Resource, warn: Warn) -> Explanation:
    """Where the new text cannot be read, the text that was last sent stands in for it."""
    if not isinstance(new["containerDefinitions"].value, Opaque) or why_unreadable(last_run):
        return _explain_pair(stored, new, Basis.STORED, warn)
    inputs = {**new.inputs, "containerDefinitions": last_run["containerDefinitions"].value}
    explanation = _explain_pair(stored, replace(new, inputs=inputs), Basis.STORED, warn)
    explanation.of_deployed = explanation.text_compared
    explanation.not_checked = why_not_checked("explain", new, stored)
    return explanation


def _explain_pair(old: Resource, new: Resource, basis: Basis, warn: Warn) -> Explanation:
    comparison = compare_resources(old, new)
    known = predictions_for_task(new, warn) if comparison.differences else {}
    return Explanation(
        old,
        new,
        not_checked=why_not_checked("explain", new, old),
        causes=[with_policy(Cause(difference, basis), known) for difference in comparison.differences],
        forgiven=[Difference(each.address, None, None, each.reordered) for each in comparison.forgiven],
        pending=_with_forms(comparison.pending, old, new),
        text_compared=not (why_unreadable(old) or why_unreadable(new)),
    )


def _with_forms(pending: list[NamedAddress], *sides: Resource) -> dict[NamedAddress, str]:
    """Each place, with the form of a placeholder at or below it."""
    forms = {
        above: form
        for task in (sides if pending else ())
        for address, form in placeholders_in(task).items()
        for above in (*enclosing(address), ())
    }
    return {address: forms.get(enclosing(address)[0], forms.get((), PLACEHOLDER)) for address in pending}


def _add_unreadable_inputs(explanation: Explanation, step: Step) -> None:
    for name in TASK_INPUTS.replacing:
        if name in step.reasons and not is_readable(step.new[name].value):
            explanation.notes.append(f"`{name}` is hidden or not known yet, and Pulumi counts it as changed")
            if step.new[name].unknown and not why_unreadable(step.new):
                explanation.causes.append(
                    Cause(Difference((name,), explanation.old[name].value, Opaque.UNKNOWN), Basis.EDIT)
                )

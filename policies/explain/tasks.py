"""Works out why a task definition is replaced, for `explain` and `diff`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..compare.difference import Difference, enclosing
from ..compare.inputs import TASK_INPUTS, as_compared
from ..compare.resources import as_stored, compare_resources, why_unreadable
from ..model import NamedAddress, Opaque, Resource, listed
from ..model.values import is_readable
from ..readers import Step
from ..rules import RULES
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.run import remediate, run_rules
from .coverage import why_not_checked
from .explanation import Cause, Explanation, Origin

_HASHED_FAMILY = re.compile(r"(.*)-[0-9a-f]{8}")
_NOT_REPLACED = {"create": "will be created", "delete": "will be deleted"}
# A policy that the config disables or exempts still knows its cause.
_PREDICTING = [Setting(rule, "advisory", {}) for rule in RULES if rule.scope == "resource"]


def explain_files(old: Resource, new: Resource, warn: Warn) -> Explanation:
    explanation = _explain_pair(old, new, None, warn)
    if explanation.not_checked:
        explanation.not_checked = f"in {'NEW' if why_unreadable(new) else 'OLD'}, {explanation.not_checked}"
    about_host_port = any(cause.difference.address[-1:] == ("hostPort",) for cause in explanation.causes)
    if about_host_port and not (old["networkMode"].known or new["networkMode"].known):
        explanation.notes.append("Neither file gives the network mode. If it is awsvpc, pass --network-mode awsvpc")
    return explanation


def _explain_pair(old: Resource, new: Resource, origin: Origin | None, warn: Warn) -> Explanation:
    comparison = compare_resources(old, new)
    known = _known_causes(new, warn) if comparison.differences else {}
    causes = [_cause(difference, origin, known) for difference in comparison.differences]
    not_checked = why_not_checked(new, "explain") or why_not_checked(old, "explain")
    forgiven = [replace(difference, old=None, new=None) for difference in comparison.forgiven]
    pending = [new.at(address).named_address for address in new.decoded.pending]
    return Explanation(old, new, not_checked, causes, forgiven, pending=pending)


def explain_deployed(task: Resource, settings: Sequence[Setting], warn: Warn) -> Explanation:
    explanation = _explain_pair(as_stored(task), remediate(task, settings, warn), "perpetual", warn)
    if task.ignores("containerDefinitions"):
        explanation.notes.append("`ignoreChanges` covers containerDefinitions, so no difference in them counts")
    return explanation


def explain_step(step: Step, warn: Warn) -> Explanation:
    new = step.new
    if step.operation != "replace" or not step.old or not step.before_refresh:
        fate = _NOT_REPLACED.get(step.operation, "is not replaced")
        return Explanation(new, new, why_not_checked(new, "explain"), notes=[f"It {fate}"])
    # A preview does not show `ignoreChanges`. It shows the input unchanged, and the provider not counting it.
    if step.reasons:
        uncounted = (
            name for name in new.inputs if name not in step.reasons and step.old.inputs.get(name) == new.inputs[name]
        )
        new = replace(new, ignore_changes=(*new.ignore_changes, *uncounted))
    not_checked = why_not_checked(new, "explain")
    of_deployed = isinstance(new["containerDefinitions"].value, Opaque) and not why_unreadable(step.before_refresh)
    if of_deployed:
        new = replace(
            new, inputs={**new.inputs, "containerDefinitions": step.before_refresh["containerDefinitions"].value}
        )
    explanation = _explain_pair(as_stored(step.old), new, "perpetual", warn)
    explanation.of_deployed = of_deployed and not explanation.not_checked
    explanation.not_checked = not_checked or explanation.not_checked
    _find_origins(explanation, step.before_refresh)
    for name in TASK_INPUTS.replacing:
        if name in step.reasons and not is_readable(new[name].value):
            explanation.notes.append(f"`{name}` is hidden or not known yet, and Pulumi counts it as changed")
            if new[name].value is Opaque.UNKNOWN and not explanation.not_checked:
                explanation.causes.append(
                    Cause(Difference((name,), explanation.old[name].value, Opaque.UNKNOWN), "edit")
                )
    _recognise_hashed_family(explanation, step.before_refresh)
    if not (explanation.causes or explanation.not_checked or explanation.notes or explanation.pending):
        reasons = f" because of {listed(sorted(step.reasons))}" if step.reasons else ""
        explanation.notes.append(
            f"Pulumi still replaces it{reasons}. If the provider is not {new.provider_version}, pass --provider-version"
        )
    return explanation


def _known_causes(task: Resource, warn: Warn) -> dict[NamedAddress, tuple[str, str]]:
    """For each difference that a policy predicts: the policy and its fix."""
    known: dict[NamedAddress, tuple[str, str]] = {}
    for result in run_rules([task], _PREDICTING, warn):
        for finding in result.findings:
            for address in finding.explains:
                known.setdefault(as_compared(address), (result.rule.name, finding.fix))
    return known


def _cause(difference: Difference, origin: Origin | None, known: dict[NamedAddress, tuple[str, str]]) -> Cause:
    for address in enclosing(difference.address):
        if address in known:
            return Cause(difference, origin, *known[address])
    return Cause(difference, origin)


def _prefixes(address: NamedAddress) -> list[NamedAddress]:
    return [address[:length] for length in range(len(address), 0, -1)] or [address]


def _find_origins(explanation: Explanation, last_run: Resource) -> None:
    """An edit differs from what the last run sent. Drift appeared only with the refresh."""
    sent_before = replace(last_run, provider_version=explanation.new.provider_version)
    edited = {difference.address for difference in compare_resources(sent_before, explanation.new).differences}
    above_edits = {prefix for address in edited for prefix in _prefixes(address)}
    unrefreshed = {
        difference.address for difference in compare_resources(as_stored(last_run), explanation.new).differences
    }
    for index, cause in enumerate(explanation.causes):
        address = cause.difference.address
        if address in above_edits or not edited.isdisjoint(_prefixes(address)):
            explanation.causes[index] = replace(cause, origin="edit")
        elif address not in unrefreshed:
            explanation.causes[index] = replace(cause, origin="drift")


def _recognise_hashed_family(explanation: Explanation, last_run: Resource) -> None:
    """awsx's default family ends in a hash of the text, so it changes even when the provider forgives the rest."""
    new = explanation.new
    hashed = [_HASHED_FAMILY.fullmatch(task["family"].text or "") for task in (last_run, new)]
    stems = {match and match[1] for match in hashed}
    if "awsx:" not in new.urn or None in stems or len(stems) > 1 or explanation.not_checked:
        return
    if last_run["containerDefinitions"].value == new["containerDefinitions"].value:
        return
    if any(difference.input == "containerDefinitions" for difference in compare_resources(last_run, new).differences):
        fix = "none is needed: awsx makes `family` from a hash of the text, so it follows the other edits"
    elif explanation.pending:
        explanation.causes = [cause for cause in explanation.causes if cause.difference.address != ("family",)]
        explanation.pending.append(("family",))
        return
    else:
        fix = (
            "the containers were only reordered or respelt, but awsx makes `family` from a hash of their text. "
            "Set `family` in `taskDefinitionArgs`, or keep the order stable"
        )
    explanation.causes = [
        replace(cause, fix=fix) if cause.difference.address == ("family",) else cause for cause in explanation.causes
    ]

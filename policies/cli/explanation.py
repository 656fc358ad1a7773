"""Works out why a task definition is replaced, for `explain` and `diff`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..model import Context, Opaque, Resource, listed
from ..model.comparison import as_stored, compare_tasks
from ..model.values import is_readable
from ..provider.compare_inputs import REPLACING_INPUTS
from ..provider.difference import Difference, Named, NamedPath, by_name
from ..runner.config import Setting
from ..runner.evaluate import evaluate, once
from ..runner.run import remediated
from .state import Step
from .terminal import warn, why_not_checked

Origin = Literal["perpetual", "edit", "drift"]
_HASHED_FAMILY = re.compile(r"(.*)-[0-9a-f]{8}")
_NOT_REPLACED = {"create": "will be created", "delete": "will be deleted"}
_warn_once = once(warn)


@dataclass(frozen=True)
class Cause:
    difference: Difference
    origin: Origin | None  # None for two files, which have no history
    policy: str | None = None
    fix: str | None = None


@dataclass
class Explanation:
    old: Resource
    new: Resource
    not_checked: str | None
    causes: list[Cause] = field(default_factory=list)
    forgiven: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def explain_pair(old: Resource, new: Resource, settings: Sequence[Setting], origin: Origin | None) -> Explanation:
    comparison = compare_tasks(old, new)
    known = _known_causes(new, settings) if comparison.differences else {}
    causes = [_cause(difference, origin, known) for difference in comparison.differences]
    not_checked = why_not_checked(new, "explain") or why_not_checked(old, "explain")
    return Explanation(old, new, not_checked, causes, comparison.forgiven)


def explain_deployed(task: Resource, settings: Sequence[Setting]) -> Explanation:
    explanation = explain_pair(as_stored(task), remediated(task, settings, _warn_once), settings, "perpetual")
    if task.ignores("containerDefinitions"):
        explanation.notes.append("`ignoreChanges` covers containerDefinitions, so no difference in them counts")
    return explanation


def explain_step(step: Step, settings: Sequence[Setting]) -> Explanation:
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
    explanation = explain_pair(as_stored(step.old), new, settings, "perpetual")
    _find_origins(explanation, step.before_refresh)
    for name in REPLACING_INPUTS:
        if name in step.reasons and not is_readable(new[name].value):
            explanation.notes.append(f"`{name}` is hidden or not known yet, and Pulumi counts it as changed")
            if new[name].value is Opaque.UNKNOWN and not explanation.not_checked:
                explanation.causes.append(
                    Cause(Difference((name,), explanation.old[name].value, Opaque.UNKNOWN), "edit")
                )
    _recognise_hashed_family(explanation, step.before_refresh)
    if not (explanation.causes or explanation.not_checked or explanation.notes):
        reasons = f" because of {listed(sorted(step.reasons))}" if step.reasons else ""
        explanation.notes.append(
            f"Pulumi still replaces it{reasons}. If the provider is not {new.provider_version}, pass --provider-version"
        )
    return explanation


def _known_causes(task: Resource, settings: Sequence[Setting]) -> dict[NamedPath, tuple[str, str]]:
    """For each difference that a policy predicts: the policy and its fix. A disabled policy still knows them."""
    known: dict[NamedPath, tuple[str, str]] = {}
    for setting in settings:
        if setting.rule.scope == "resource":
            for finding in evaluate(setting.rule, task, Context({}), warn):
                for path in finding.explains:
                    named = by_name(task.definition.containers, path) if isinstance(path[0], int) else path
                    known.setdefault(named, (setting.rule.name, finding.fix))
    return known


def _cause(difference: Difference, origin: Origin | None, known: dict[NamedPath, tuple[str, str]]) -> Cause:
    path = tuple(Named(step.name) if isinstance(step, Named) else step for step in difference.path)
    return Cause(difference, origin, *next((known[prefix] for prefix in _prefixes(path) if prefix in known), ()))


def _prefixes(path: NamedPath) -> list[NamedPath]:
    return [path[:length] for length in range(len(path), 0, -1)] or [path]


def _find_origins(explanation: Explanation, last_run: Resource) -> None:
    """An edit differs from what the last run sent. Drift appeared only with the refresh."""
    sent_before = replace(last_run, provider_version=explanation.new.provider_version)
    edited = {difference.path for difference in compare_tasks(sent_before, explanation.new).differences}
    above_edits = {prefix for path in edited for prefix in _prefixes(path)}
    unrefreshed = {difference.path for difference in compare_tasks(as_stored(last_run), explanation.new).differences}
    for index, cause in enumerate(explanation.causes):
        path = cause.difference.path
        if path in above_edits or not edited.isdisjoint(_prefixes(path)):
            explanation.causes[index] = replace(cause, origin="edit")
        elif path not in unrefreshed:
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
    if any(difference.input == "containerDefinitions" for difference in compare_tasks(last_run, new).differences):
        fix = "none is needed: awsx makes `family` from a hash of the text, so it follows the other edits"
    else:
        fix = (
            "the containers were only reordered or respelt, but awsx makes `family` from a hash of their text. "
            "Set `family` in `taskDefinitionArgs`, or keep the order stable"
        )
    explanation.causes = [
        replace(cause, fix=fix) if cause.difference.path == ("family",) else cause for cause in explanation.causes
    ]

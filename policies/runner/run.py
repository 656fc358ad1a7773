"""Runs rules under a config. The pack, the command line and the mocks all come through here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ..jsontext.spans import splice
from ..model import Context, Edit, Finding, Resource, Stack
from ..rulekit.advice import in_terms_of_component
from .config import Setting
from .evidence import Predicted, note_predictions, without_predicted, without_refuted
from .exemptions import NOTICE_DAYS, Exemption, place_of
from .isolation import Warn, crash_notice, isolated
from .result import Result


def run_rules(
    resources: Sequence[Resource],
    settings: Sequence[Setting],
    warn: Warn,
    predicted: Predicted | None = None,
    on_crash: Callable[[Resource], None] = lambda _: None,
) -> Iterator[Result]:
    """One result for each rule that finds something on a resource. Nothing that a rule does can raise from here.

    The pack runs one rule at a time, and passes the same `predicted` to each.
    """
    stack, predicted = Stack(resources), {} if predicted is None else predicted
    by_type = defaultdict(list)
    for setting in settings:
        for type_ in setting.rule.types if setting.level != "disabled" else ():
            by_type[type_].append((setting, Context(setting.options, stack)))
    for resource in resources:
        for setting, context in by_type[resource.type]:
            try:
                if setting.rule.scope == "deployed":
                    # What the next run sends is remediated, even if the state holds the inputs as they were given.
                    result = _run_rule(setting, remediate(resource, settings, warn), context, warn)
                    result = result and without_predicted(replace(result, resource=resource), predicted)
                elif result := _run_rule(setting, resource, context, warn):
                    result = without_refuted(result)
                    note_predictions(result, predicted)
            except Exception as error:
                warn(crash_notice(setting.rule.name, resource.name, error))
                on_crash(resource)
                continue
            if result and (result.findings or result.exempted):
                yield result


def as_in_a_preview(resources: Sequence[Resource], settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """Remediates first and runs the rules on the outcome, as the engine does."""
    return run_rules([remediate(resource, settings, warn) for resource in resources], settings, warn)


def remediate(resource: Resource, settings: Sequence[Setting], warn: Warn) -> Resource:
    """The resource with the safe edits of every rule at the `remediate` level. The same object if there are none."""
    for setting in settings:
        if setting.level == "remediate" and setting.rule.remediates and resource.type in setting.rule.types:
            with isolated(setting.rule.name, resource.name, warn):
                result = _run_rule(setting, resource, Context(setting.options), warn)
                if edits := list(_safe_edits(result)) if result else []:
                    text = apply_edits(resource.inputs["containerDefinitions"], edits)
                    resource = replace(resource, inputs={**resource.inputs, "containerDefinitions": text})
    return resource


def _safe_edits(result: Result) -> Iterator[Edit]:
    """Lists the edits that a remediation may make.

    A finding under one of Pulumi's exceptions is included: those excuse a violation, but do not hold a remediation
    back.
    """
    excepted = (finding for finding, exemption in result.exempted if exemption.exception)
    return (edit for finding in (*result.findings, *excepted) if finding.is_remediable for edit in finding.edits)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    return splice(text, {edit.pointer: edit.value for edit in edits})


def _run_rule(setting: Setting, resource: Resource, context: Context, warn: Warn) -> Result | None:
    rule, exemptions = setting.rule, setting.exemptions.matching(resource)
    if exemptions:
        whole = next((each for each in exemptions if not each.is_narrow), None)
        if whole and 0 <= whole.days_left <= NOTICE_DAYS:
            warn(whole.notice())
    findings = list(rule.check(resource, context))
    if findings and rule.silent_when_ignored and resource.program.ignore_changes:
        findings = [finding for finding in findings if not _is_ignored(finding, resource)]
    if not findings:
        return None
    if not rule.always_advisory:
        findings = in_terms_of_component(resource, findings)
    result = Result(setting, resource, findings)
    return _with_exemptions(result, exemptions, warn) if exemptions else result


def _is_ignored(finding: Finding, resource: Resource) -> bool:
    if finding.input == "containerDefinitions" or not finding.pointer:  # one string, which no path can enter
        return resource.ignores(finding.input)
    return resource.ignores(*finding.pointer)


def _with_exemptions(result: Result, exemptions: list[Exemption], warn: Warn) -> Result:
    reported, exempted = [], []
    for finding in result.findings:
        place = place_of(finding)
        exemption = next((each for each in exemptions if each.covers(place)), None)
        if exemption and (exemption.days_left < 0 or (exemption.is_narrow and exemption.days_left <= NOTICE_DAYS)):
            warn(exemption.notice())
        if exemption and exemption.days_left >= 0:
            exempted.append((finding, exemption))
        else:
            reported.append(finding)
    return replace(result, findings=reported, exempted=exempted)

"""Runs the policies on a document, and says of each finding where it is and whether it will recur."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..jsontext.placeholders import PLACEHOLDER
from ..jsontext.spans import splice
from ..model import SERVICE, Finding, Level, NamedAddress, Opaque, Resource
from ..readers import Document
from ..rules import changing_values, read_back, registration_errors, service_errors
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.result import Result
from ..runner.run import run_rules
from .evidence import Live
from .fates import registers_a_revision
from .locating import locate
from .predictions import Predictions
from .request import Request
from .result import Located
from .task_facts import TEXT

_REPLAYED = ". This was seen in a replay, where a placeholder can look like a mistake, so it is only advisory"

_REFUSING = [Setting(rule, "advisory", {}) for rule in (registration_errors.RULE, service_errors.RULE)]

_Identity = tuple[str, str, NamedAddress]  # a finding's URN, policy and place


class Findings:
    """The policies' findings in a stack.

    `why` reports them all. `explain` reports only those that will recur or that ECS will refuse, and no word of
    `--fail-on` selects them for their level.
    """

    def __init__(self, document: Document, request: Request, live: Live | None, predictions: Predictions) -> None:
        self._is_live = live is not None
        predicted = [
            Located(result, finding, document.name)
            for urn in _sent_anew(document)
            for result in predictions.predict_next_run(urn)
            for finding in result.findings
        ]
        self._default_levels: dict[_Identity, Level] = {_identify(each): each.level for each in predicted}

        sends_something = document.kind == "preview" and any(step.changes for step in document.steps)
        found = list(_find_under_the_config(document, request, live or Live())) if live or sends_something else []
        self.refusals = dict.fromkeys(_find_new_refusals(found, document, request.warn))  # an ordered set
        self.reported = found if live else [each for each in found if self.recurs(each) or each in self.refusals]
        # The config disables these, or `explain` does not list them. They still leave open whether the diff returns.
        reported = set(map(_identify, self.reported))
        self.only_predicted = [_as_a_doubt(each) for each in predicted if _identify(each) not in reported]

    def recurs(self, found: Located) -> bool | None:
        """Whether a fault that this run brings in will make a diff on every run. None if that is only likely.

        It is sure if its policy predicts a diff on this provider version, and is mandatory both by default and under
        the config in use.
        """
        default_level = self._default_levels.get(_identify(found))
        if default_level is None:
            return False
        return True if default_level == found.level == "mandatory" else None

    def counts_at_its_level(self, found: Located) -> bool:
        return self._is_live and found.is_reported


def _identify(found: Located) -> _Identity:
    return found.resource.urn, found.policy, found.finding.place


def _as_a_doubt(predicted: Located) -> Located:
    return replace(predicted, finding=replace(predicted.finding, inferred=True), is_reported=False)


def _sent_anew(document: Document) -> list[str]:
    """The URNs of the new revisions and the new services. What ECS will store of them is not known yet."""
    steps = document.steps if document.kind == "preview" else ()
    return [
        step.new.urn
        for step in steps
        if registers_a_revision(step) or (step.new.type == SERVICE and step.operation == "create")
    ]


def _find_new_refusals(found: Sequence[Located], document: Document, warn: Warn) -> list[Located]:
    """The findings on what this run sends that say that ECS refuses it. What is deployed already was accepted."""
    sent = {
        step.new.urn
        for step in document.steps
        if registers_a_revision(step) or (step.new.type == SERVICE and step.changes)
    }
    policies = {setting.rule.name for setting in _REFUSING}
    refusals = [
        each
        for each in found
        if each.policy in policies and each.resource.urn in sent and not (each.exemption or each.finding.inferred)
    ]
    if not refusals:
        return []
    # Under an alias, the old state has another URN.
    deployed = [replace(step.before_refresh, urn=step.new.urn) for step in document.steps if step.before_refresh]
    accepted = {
        (result.resource.urn, result.rule.name, finding.place)
        for result in run_rules(deployed, _REFUSING, warn)
        for finding in result.findings
    }
    return [each for each in refusals if _identify(each) not in accepted]


def _find_under_the_config(document: Document, request: Request, live: Live) -> Iterator[Located]:
    for result in _run_policies(document, live, request.settings, request.warn):
        for found in locate(result, document, show_values=request.show_values):
            yield replace(found, written_at=live.written_at(found.resource, found.finding.place))


def _run_policies(document: Document, live: Live, settings: Sequence[Setting], warn: Warn) -> Iterator[Result]:
    """Runs every policy. A finding that needs what a replayed callback made is lowered to an advisory."""
    unchanged = {step.new.urn for step in document.steps if step.operation == "same"}
    without_replay = [_without_replay(each, live) for each in document.resources] if live.replayed else []
    found_without_replay = {
        (result.resource.urn, result.rule.name, finding.place)
        for result in run_rules(without_replay, settings, warn)
        for finding in (*result.findings, *(finding for finding, _ in result.exempted))
    }

    def doubt_if_replayed(result: Result, finding: Finding) -> Finding:
        if not live.replayed or (result.resource.urn, result.rule.name, finding.place) in found_without_replay:
            return finding
        return replace(finding, inferred=True, consequence=finding.consequence + _REPLAYED)

    for result in run_rules(document.resources, settings, warn):
        # Where Pulumi leaves a resource as it is, no observation of ours says otherwise.
        if result.rule in (read_back.RULE, changing_values.RULE) and result.resource.urn in unchanged:
            continue
        findings = [doubt_if_replayed(result, finding) for finding in result.findings]
        exempted = [(doubt_if_replayed(result, finding), exemption) for finding, exemption in result.exempted]
        yield replace(result, findings=findings, exempted=exempted)


def _without_replay(task: Resource, live: Live) -> Resource:
    """The task with a placeholder wherever a replayed callback made a part of its containers."""
    if not (places := live.replayed.get(task.urn)):
        return task
    text = task[TEXT].text
    edits = {task.decoded.pointer(place): PLACEHOLDER for place in places}
    blanked = splice(text, edits) if text and () not in edits and task.decoded.sent else Opaque.UNKNOWN
    return replace(task, inputs={**task.inputs, TEXT: blanked})

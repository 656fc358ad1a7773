"""The policies' findings in a document, each with its place and, on request, its value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..jsontext.placeholders import PLACEHOLDER, STAND_IN
from ..jsontext.spans import Spans, splice
from ..model import Opaque, Resource
from ..readers import Document
from ..rules import changing_values, read_back
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.result import Result
from ..runner.run import run_rules
from .evidence import Live
from .result import Located
from .task_facts import TEXT

_REPLAYED = ". This was seen in a replay, where a placeholder can look like a fault, so it is only advisory"


def located(result: Result, document: Document, *, show_values: bool) -> Iterator[Located]:
    """Those that are exempted come last."""
    values = list(_values(result)) if show_values else [None] * len(result.findings)
    reported = ((finding, value, None) for finding, value in zip(result.findings, values, strict=True))
    for finding, value, exemption in (*reported, *((finding, None, each) for finding, each in result.exempted)):
        position = document.position_of(result.resource, finding) if document.position_of else None
        yield Located(result, finding, document.name, position, value, exemption)


def _values(result: Result) -> Iterator[str | None]:
    text = result.resource[TEXT].text
    spans = Spans(text) if text and not result.resource.decoded.unreadable else None
    for finding in result.findings:
        if finding.input != TEXT:
            value = result.resource[finding.input].text
            yield value and f'"{value}"'
        elif spans and finding.pointer:
            member, exact = spans.find(finding.pointer)
            yield spans.text[member.value_start : member.end].replace(f'"{STAND_IN}"', "${...}") if exact else None
        else:
            yield None


def results_in_a_live_stack(
    document: Document, live: Live, settings: Sequence[Setting], warn: Warn
) -> Iterator[Result]:
    """A finding is doubted only if it needs what a replayed callback made."""
    unchanged = {step.new.urn for step in document.steps if step.operation == "same"}
    plain = [_without_replay(each, live) for each in document.resources] if live.replayed else []
    sure = {
        (each.resource.urn, each.rule.name, finding.place)
        for each in run_rules(plain, settings, warn)
        for finding in each.findings
    }
    for result in run_rules(document.resources, settings, warn):
        # Where Pulumi leaves a resource as it is, no observation of ours says otherwise.
        if result.rule in (read_back.RULE, changing_values.RULE) and result.resource.urn in unchanged:
            continue
        findings = [
            each
            if not live.replayed or (result.resource.urn, result.rule.name, each.place) in sure
            else replace(each, inferred=True, consequence=each.consequence + _REPLAYED)
            for each in result.findings
        ]
        yield replace(result, findings=findings)


def _without_replay(task: Resource, live: Live) -> Resource:
    if not (places := live.replayed.get(task.urn)):
        return task
    text, edits = task[TEXT].text, {task.decoded.pointer(place): PLACEHOLDER for place in places}
    blanked = splice(text, edits) if text and () not in edits and task.decoded.sent else Opaque.UNKNOWN
    return replace(task, inputs={**task.inputs, TEXT: blanked})

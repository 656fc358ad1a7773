"""Weighs the rules' predictions against what AWS stored, and keeps one cause from being reported twice."""

from dataclasses import replace

from ..compare.deployed import refuted
from ..compare.difference import enclosing
from ..compare.inputs import as_compared
from ..model import NamedAddress
from .result import Result

# For each URN, the differences that a finding has predicted, and whether that finding blocks.
Predicted = dict[str, dict[NamedAddress, bool]]

_STILL_BLOCKS = ". What ECS stored here does not bear that out, but the pack would still block"


def without_refuted(result: Result) -> Result:
    """Drops each advisory that did not come true. A mandatory one stays, since the pack would block, and says so."""
    wrong = set(map(id, refuted(result.resource, result.findings))) if result.resource.outputs else set()
    if not wrong:
        return result
    findings = []
    for finding in result.findings:
        level = result.level_of(finding)
        if id(finding) not in wrong or level == "remediate":
            findings.append(finding)
        elif level == "mandatory":
            findings.append(replace(finding, consequence=finding.consequence + _STILL_BLOCKS))
    return replace(result, findings=findings)


def note_predictions(result: Result, predicted: Predicted) -> None:
    """Records the differences that a result predicts, so that `read-back` does not report them again.

    A finding with an exemption of its own counts too, since the user has accepted that cause. One that is exempted with
    its whole resource does not.
    """
    accepted = [(finding, True) for finding, exemption in result.exempted if exemption.is_narrow]
    # The pack knows nothing of Pulumi's exceptions. It reports such a finding, and the engine excuses it.
    excepted = [finding for finding, exemption in result.exempted if exemption.exception]
    reported = [(finding, result.level_of(finding) == "mandatory") for finding in (*result.findings, *excepted)]
    for finding, blocks in (*accepted, *reported):
        for address in map(as_compared, finding.explains):
            places = predicted.setdefault(result.resource.urn, {})
            places[address] = blocks or places.get(address, False)


def without_predicted(result: Result, predicted: Predicted) -> Result:
    """Drops the findings that an earlier rule predicted, unless only this later one would block."""
    places = predicted.get(result.resource.urn, {})
    findings = []
    for finding in result.findings:
        earlier = [places[address] for address in enclosing(finding.place) if address in places]
        if not earlier or (result.level_of(finding) == "mandatory" and not any(earlier)):
            findings.append(finding)
    return replace(result, findings=findings)

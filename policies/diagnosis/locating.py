"""Says where in its file each finding is, and what is written there. `check` needs this without the diagnosis."""

from collections.abc import Iterator

from ..jsontext.placeholders import STAND_IN
from ..jsontext.spans import Spans
from ..readers import Document
from ..runner.result import Result
from .result import Located


def locate(result: Result, document: Document, *, show_values: bool) -> Iterator[Located]:
    """Gives each finding of a result its position and, on request, its value. Those that are exempt come last."""
    values = list(_values_in(result)) if show_values else [None] * len(result.findings)
    reported = ((finding, value, None) for finding, value in zip(result.findings, values, strict=True))
    exempted = ((finding, None, exemption) for finding, exemption in result.exempted)
    for finding, value, exemption in (*reported, *exempted):
        position = document.position_of(result.resource, finding) if document.position_of else None
        yield Located(result, finding, document.name, position, value, exemption)


def _values_in(result: Result) -> Iterator[str | None]:
    """The JSON that each finding is about, as it is written."""
    text = result.resource["containerDefinitions"].text
    spans = Spans(text) if text and not result.resource.decoded.unreadable else None
    for finding in result.findings:
        if finding.input != "containerDefinitions":
            value = result.resource[finding.input].text
            yield value and f'"{value}"'
        elif spans and finding.pointer:
            member, exact = spans.find(finding.pointer)
            yield spans.text[member.value_start : member.end].replace(f'"{STAND_IN}"', "${...}") if exact else None
        else:
            yield None

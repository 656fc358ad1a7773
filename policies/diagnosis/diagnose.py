"""Runs the steps of a diagnosis in order, once, on all the evidence."""

from collections.abc import Iterator

from ..readers import Document
from . import coverage
from .evidence import Live
from .examine import examine_preview, examine_state
from .findings import Findings
from .grouping import Lines
from .predictions import Predictions
from .problems import failure, list_problems
from .request import Request
from .result import Diagnosis, Problem
from .services import Outcomes


def diagnose(document: Document, request: Request, live: Live | None = None) -> Diagnosis:
    """Diagnoses one stack. `live` is what `why` has observed beside the document. The other commands have none."""
    evidence = live or Live()
    predictions = Predictions(document.resources, request.warn)
    findings = Findings(document, request, live, predictions)
    if document.kind == "preview":
        examined = examine_preview(document, request, live, predictions, findings.refusals)
    else:
        examined = examine_state(document, request, live, predictions)

    # `why` has a failed preview among its errors already.
    gaps = [gap for gap in coverage.gaps_of(document) if not (live and gap.failed)]
    lines = Lines([*document.resources, *(step.new for step in document.other_steps)])
    problems = [*list_problems(examined, findings, gaps, lines, request.fail_on), *_failures(document, live)]

    outcomes = Outcomes(examined, problems)
    return Diagnosis(
        document.name,
        document.kind,
        document.stack,
        problems,
        tasks=examined.tasks,
        related=examined.related,
        services=outcomes.for_services(),
        others=outcomes.for_others(),
        notes=evidence.notes(),
        previews=evidence.previews,
        refreshed=document.refreshed or evidence.refreshed,
        asides=evidence.asides,
        secrets=evidence.secrets,
    )


def _failures(document: Document, live: Live | None) -> Iterator[Problem]:
    """What kept the answer from being whole."""
    if live and live.errors:
        yield failure("pulumi failed", live.errors)
    elif document.failed:
        yield failure("preview failed")
    elif live and not _has_ecs(document):
        yield failure("no ecs")


def _has_ecs(document: Document) -> bool:
    resources = (*document.resources, *(step.new for step in document.steps))
    return bool(document.unread) or any(resource.is_ecs for resource in resources)

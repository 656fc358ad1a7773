"""Writes the report of any command as JSON. The fields are public, and docs/command-line.md lists them."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from ...diagnosis.result import Cause, Change, Diagnosis, Gap, Located, Outcome
from ...model import NamedAddress, Resource
from ...model.addresses import container_and_path
from ...runner.baseline import Stale
from ...runner.exemptions import Exemption
from ..reports import CheckReport, DiagnosisReport, Report, error_text
from .causes import list_evidence, pair_values, place_of

_MAX_REASON = 2048  # Pulumi Cloud's limit. A limit is needed, since each exempted finding repeats its reason


def render_check(report: CheckReport) -> list[str]:
    return [dumps(_encode_check(report))]


def render_diagnoses(report: DiagnosisReport) -> list[str]:
    """One document for all the diagnoses, in which their lists are joined. Its fields depend on the command."""
    parts = [_encode_diagnosis(each, report) for each in report.diagnoses]

    def join_lists(*names: str) -> dict[str, Any]:
        return {name: [entry for part in parts for entry in part[name]] for name in names}

    fields = join_lists("resources", "related", "rollbacks")
    if report.command != "diff":
        fields |= join_lists("services")
    fields |= _encode_errors_and_gaps(report)
    if report.command == "why":
        fields |= join_lists("unchecked", "findings", "exempted", "notes")
        fields["previews"] = sum(each.previews for each in report.diagnoses)
        fields["stacks"] = [
            asked._asdict() | {"errors": list(map(error_text, diagnosis.errors))}
            for asked, diagnosis in zip(report.asked, report.diagnoses, strict=True)
        ]
    return [dumps(fields)]


def _encode_check(report: CheckReport) -> dict[str, Any]:
    tasks = [
        {
            "resource": each.task.urn,
            "file": each.file,
            "source": _encode_source(each.task),
            "checked": not each.not_checked,
            "reason": each.not_checked,
            "pending": _encode_pending(each.placeholders),
        }
        for each in report.tasks
    ]
    return {
        "findings": list(map(_encode_finding, report.findings)),
        "exempted": list(map(_encode_finding, report.exempted)),
        "stale": list(map(_encode_stale, report.stale)),
        "resources": tasks,
        **_encode_errors_and_gaps(report),
    }


def _encode_diagnosis(diagnosis: Diagnosis, report: DiagnosisReport) -> dict[str, Any]:
    findings = diagnosis.findings
    rollbacks = [
        {
            "resource": each.service.urn,
            "from": each.moves_back.running,
            "to": each.moves_back.planned,
            "fix": each.fix,
            "source": _encode_source(each.service),
        }
        for each in diagnosis.rollbacks
        if each.moves_back
    ]
    return {
        "resources": [_encode_change(each, diagnosis, report) for each in diagnosis.tasks],
        "related": [_encode_change(each, diagnosis, report) for each in diagnosis.related],
        "rollbacks": rollbacks,
        "services": [_encode_service(each, report) for each in diagnosis.services],
        "unchecked": list(map(_encode_gap, diagnosis.gaps)),
        "findings": [_encode_finding(each) | _encode_program_lines(each) for each in findings if not each.exemption],
        "exempted": [_encode_finding(each) | _encode_program_lines(each) for each in findings if each.exemption],
        "notes": diagnosis.notes,
    }


def _encode_service(service: Outcome, report: DiagnosisReport) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "resource": service.resource.urn,
        "source": _encode_source(service.resource),
        "fate": service.fate,
        "certain": service.certain,
        "every_run": service.every_run,
        "follows": sorted({cause.resource.urn for cause in service.causes} - {service.resource.urn}),
        "warnings": [
            {"kind": each.kind, "resource": each.cause.urn, "message": each.message, "fix": each.fix}
            for each in service.warnings
        ],
    }
    if report.command == "why":
        fields |= _encode_callers(service.resource)
    return fields


def dumps(value: Any) -> str:
    """Serialises a value as JSON, with `##[` escaped.

    GitHub's runner takes `##[` for a command wherever it stands in a line.
    """
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[")


def _encode_errors_and_gaps(report: Report) -> dict[str, Any]:
    return {
        "errors": [{"file": error.file, "message": error_text(error)} for error in report.errors],
        "unchecked": list(map(_encode_gap, report.gaps)),
    }


def _encode_gap(gap: Gap) -> dict[str, Any]:
    return {"file": gap.file, "resource": gap.resource and gap.resource.urn, "reason": gap.reason}


def _encode_finding(located: Located) -> dict[str, Any]:
    line, column = located.position or (None, None)
    fields = vars(located.result.reported(located.finding)) | {"file": located.file, "line": line, "column": column}
    fields["source"] = _encode_source(located.result.resource)
    if located.exemption:
        fields |= _encode_exemption(located.exemption)
    if located.value:
        fields["value"] = located.value
    return fields


def _encode_callers(resource: Resource) -> dict[str, Any]:
    return {"callers": [each._asdict() for each in resource.program.callers]}


def _encode_program_lines(each: Cause | Located) -> dict[str, Any]:
    return _encode_callers(each.resource) | {"written_at": each.written_at and each.written_at._asdict()}


def _encode_source(resource: Resource) -> dict[str, Any] | None:
    return resource.program.source._asdict() if resource.program.source else None


def _encode_pending(forms: Mapping[NamedAddress, str]) -> list[dict[str, Any]]:
    pending = []
    for address, form in forms.items():
        container, path = container_and_path(address)
        pending.append({"container": container, "path": path, "placeholder": form})
    return pending


def _encode_exemption(exemption: Exemption) -> dict[str, Any]:
    return {"reason": exemption.reason[:_MAX_REASON], "expires": _encode_expiry(exemption)}


def _encode_expiry(exemption: Exemption) -> str | None:
    return None if exemption.last_day == date.max else str(exemption.last_day)


def _encode_stale(stale: Stale) -> dict[str, Any]:
    fields = {name: getattr(stale.exemption, name) for name in ("policy", "resource", "container", "path")}
    return fields | {"expires": _encode_expiry(stale.exemption), "expired": stale.expired}


def _encode_change(change: Change, diagnosis: Diagnosis, report: DiagnosisReport) -> dict[str, Any]:
    return {
        "resource": change.resource.urn,
        "file": diagnosis.file or change.resource.urn,
        "source": _encode_source(change.resource),
        "operation": change.operation,
        "checked": not change.not_checked,
        "reason": change.not_checked,
        "differences": [_encode_cause(cause, report) for cause in change.differences],
        "pending": _encode_pending(change.pending),
        "follows": change.roots,
        "forgiven": len(change.forgiven),
        "notes": change.notes,
    }


def _encode_cause(cause: Cause, report: DiagnosisReport) -> dict[str, Any]:
    container, path = place_of(cause)
    fields: dict[str, Any] = {
        "container": container,
        "path": path,
        "change": cause.difference.change,
        "origin": cause.origin,
        "policy": cause.policy,
        "fix": cause.fix,
        "exempted": _encode_exemption(cause.exemption) if cause.exemption else None,
    }
    if report.command == "why":
        fields |= _encode_program_lines(cause)
    if report.verbose:
        fields["evidence"] = list_evidence(cause)
    if report.show_values and cause.values:
        fields |= pair_values(cause.values)._asdict()
    return fields

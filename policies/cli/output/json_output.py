"""Every command as JSON. Its fields are public, and docs/command-line.md lists them."""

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
from .causes import evidence_of, old_and_new, place_of

_MAX_REASON = 2048  # as in Pulumi Cloud. Every finding that it exempts repeats it


def check_lines(report: CheckReport) -> list[str]:
    return [dumps(_checked(report))]


def diagnosis_lines(report: DiagnosisReport) -> list[str]:
    parts = [_diagnosis(each, report) for each in report.diagnoses]

    def joined(*names: str) -> dict[str, Any]:
        return {name: [entry for part in parts for entry in part[name]] for name in names}

    fields = joined("resources", "related", "rollbacks", *["services"] * (report.command != "diff")) | _problems(report)
    if report.command == "why":
        fields |= joined("unchecked", "findings", "exempted", "notes")
        fields["previews"] = sum(each.previews for each in report.diagnoses)
        fields["stacks"] = [
            each._asdict() | {"errors": list(map(error_text, diagnosis.errors))}
            for each, diagnosis in zip(report.asked, report.diagnoses, strict=True)
        ]
    return [dumps(fields)]


def _checked(report: CheckReport) -> dict[str, Any]:
    tasks = [
        {
            "resource": each.task.urn,
            "file": each.file,
            "source": _source(each.task),
            "checked": not each.not_checked,
            "reason": each.not_checked,
            "pending": _pending(each.placeholders),
        }
        for each in report.tasks
    ]
    findings, exempted = ([_finding(located) for located in each] for each in (report.findings, report.exempted))
    stale = [_stale(each) for each in report.stale]
    return {"findings": findings, "exempted": exempted, "stale": stale, "resources": tasks, **_problems(report)}


def _diagnosis(diagnosis: Diagnosis, report: DiagnosisReport) -> dict[str, Any]:
    findings = diagnosis.findings
    rollbacks = [
        {
            "resource": each.service.urn,
            "from": each.moves_back.running,
            "to": each.moves_back.planned,
            "fix": each.fix,
            "source": _source(each.service),
        }
        for each in diagnosis.rollbacks
        if each.moves_back
    ]
    return {
        "resources": [_change(each, diagnosis, report) for each in diagnosis.tasks],
        "related": [_change(each, diagnosis, report) for each in diagnosis.related],
        "rollbacks": rollbacks,
        "services": [
            _service(each) | (_callers(each.resource) if report.command == "why" else {}) for each in diagnosis.services
        ],
        "unchecked": list(map(_gap, diagnosis.gaps)),
        "findings": [_finding(each) | _lines(each) for each in findings if not each.exemption],
        "exempted": [_finding(each) | _lines(each) for each in findings if each.exemption],
        "notes": diagnosis.notes,
    }


def _service(service: Outcome) -> dict[str, Any]:
    return {
        "resource": service.resource.urn,
        "source": _source(service.resource),
        "fate": service.fate,
        "certain": service.certain,
        "every_run": service.every_run,
        "follows": sorted({cause.resource.urn for cause in service.causes} - {service.resource.urn}),
        "warnings": [
            {"kind": each.kind, "resource": each.cause.urn, "message": each.message, "fix": each.fix}
            for each in service.warnings
        ],
    }


def dumps(value: Any) -> str:
    """GitHub's runner takes `##[` for a command wherever it stands in a line."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[")


def _problems(report: Report) -> dict[str, Any]:
    return {
        "errors": [{"file": error.file, "message": error_text(error)} for error in report.errors],
        "unchecked": list(map(_gap, report.gaps)),
    }


def _gap(gap: Gap) -> dict[str, Any]:
    return {"file": gap.file, "resource": gap.resource and gap.resource.urn, "reason": gap.reason}


def _finding(located: Located) -> dict[str, Any]:
    line, column = located.position or (None, None)
    fields = vars(located.result.reported(located.finding)) | {"file": located.file, "line": line, "column": column}
    fields["source"] = _source(located.result.resource)
    if located.exemption:
        fields |= _exemption(located.exemption)
    if located.value:
        fields["value"] = located.value
    return fields


def _callers(resource: Resource) -> dict[str, Any]:
    return {"callers": [each._asdict() for each in resource.program.callers]}


def _lines(each: Cause | Located) -> dict[str, Any]:
    return _callers(each.resource) | {"written_at": each.written_at and each.written_at._asdict()}


def _source(resource: Resource) -> dict[str, Any] | None:
    return resource.program.source._asdict() if resource.program.source else None


def _pending(forms: Mapping[NamedAddress, str]) -> list[dict[str, Any]]:
    places = ((*container_and_path(address), form) for address, form in forms.items())
    return [{"container": container, "path": path, "placeholder": form} for container, path, form in places]


def _exemption(exemption: Exemption) -> dict[str, Any]:
    return {"reason": exemption.reason[:_MAX_REASON], "expires": _expires(exemption)}


def _expires(exemption: Exemption) -> str | None:
    return None if exemption.last_day == date.max else str(exemption.last_day)


def _stale(stale: Stale) -> dict[str, Any]:
    fields = {name: getattr(stale.exemption, name) for name in ("policy", "resource", "container", "path")}
    return fields | {"expires": _expires(stale.exemption), "expired": stale.expired}


def _change(change: Change, diagnosis: Diagnosis, report: DiagnosisReport) -> dict[str, Any]:
    return {
        "resource": change.resource.urn,
        "file": diagnosis.file or change.resource.urn,
        "source": _source(change.resource),
        "operation": change.operation,
        "checked": not change.not_checked,
        "reason": change.not_checked,
        "differences": [_cause(cause, report) for cause in change.differences],
        "pending": _pending(change.pending),
        "follows": change.roots,
        "forgiven": len(change.forgiven),
        "notes": change.notes,
    }


def _cause(cause: Cause, report: DiagnosisReport) -> dict[str, Any]:
    container, path = place_of(cause)
    fields: dict[str, Any] = {
        "container": container,
        "path": path,
        "change": cause.difference.change,
        "origin": cause.origin,
        "policy": cause.policy,
        "fix": cause.fix,
        "exempted": _exemption(cause.exemption) if cause.exemption else None,
    }
    if report.command == "why":
        fields |= _lines(cause)
    if report.verbose:
        fields["evidence"] = evidence_of(cause)
    return fields | old_and_new(cause.values) if report.show_values and cause.values else fields

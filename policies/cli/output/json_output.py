"""Every command as JSON. Its fields are public, and docs/command-line.md lists them."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from ...explain.explanation import Basis, Cause, Explanation, Quirk
from ...model import NamedAddress, Resource
from ...model.addresses import container_and_path
from ...model.secrecy import veiled
from ...runner.baseline import Stale
from ...runner.exemptions import Exemption
from ..reports import CheckReport, ExplainReport, Located, Report, WhyReport, error_text
from .causes import fix_of, is_masked, old_and_new

_MAX_REASON = 2048  # as in Pulumi Cloud. Every finding that it exempts repeats it


def check_lines(report: CheckReport) -> list[str]:
    return [dumps(_checked(report))]


def explain_lines(report: ExplainReport) -> list[str]:
    return [dumps(_explained(report))]


def why_lines(report: WhyReport) -> list[str]:
    checked = _checked(report.checked)
    fields = _explained(report) | {name: checked[name] for name in ("findings", "exempted")}
    return [dumps(fields | {"previews": report.previews, "notes": report.notes})]


def _checked(report: CheckReport) -> dict[str, Any]:
    tasks = [
        {
            "resource": each.task.urn,
            "file": each.file,
            "source": _source(each.task),
            "checked": not each.not_checked,
            "reason": each.not_checked,
            "pending": _pending(each.placeholders, each.task),
        }
        for each in report.tasks
    ]
    findings, exempted = ([_finding(located) for located in each] for each in (report.findings, report.exempted))
    stale = [_stale(each) for each in report.stale]
    return {"findings": findings, "exempted": exempted, "stale": stale, "resources": tasks, **_problems(report)}


def _explained(report: ExplainReport) -> dict[str, Any]:
    resources = [_explanation(explanation, report.show_values) for explanation in report.explanations]
    related = [_explanation(explanation, report.show_values) for explanation in report.related]
    rollbacks = [
        {
            "resource": rollback.service.urn,
            "from": rollback.running,
            "to": rollback.planned,
            "fix": rollback.fix,
            "source": _source(rollback.service),
        }
        for rollback in report.rollbacks
    ]
    return {"resources": resources, "related": related, "rollbacks": rollbacks, **_problems(report)}


def dumps(value: Any) -> str:
    """GitHub's runner takes `##[` for a command wherever it stands in a line."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[")


def _problems(report: Report) -> dict[str, Any]:
    return {
        "errors": [{"file": error.file, "message": error_text(error)} for error in report.errors],
        "unchecked": [{"file": gap.file, "resource": gap.resource, "reason": gap.reason} for gap in report.gaps],
    }


def _finding(located: Located) -> dict[str, Any]:
    line, column = located.position or (None, None)
    fields = vars(located.result.reported(located.finding)) | {"file": located.file, "line": line, "column": column}
    fields["source"] = _source(located.result.resource)
    if located.exemption:
        fields |= _exemption(located.exemption)
    if located.value:
        fields["value"] = located.value
    return fields


def _source(resource: Resource) -> dict[str, Any] | None:
    return resource.program.source._asdict() if resource.program.source else None


def _pending(forms: Mapping[NamedAddress, str], task: Resource) -> list[dict[str, Any]]:
    places = ((*container_and_path(veiled(address, task.secrets)), form) for address, form in forms.items())
    return [{"container": container, "path": path, "placeholder": form} for container, path, form in places]


def _exemption(exemption: Exemption) -> dict[str, Any]:
    return {"reason": exemption.reason[:_MAX_REASON], "expires": _expires(exemption)}


def _expires(exemption: Exemption) -> str | None:
    return None if exemption.last_day == date.max else str(exemption.last_day)


def _stale(stale: Stale) -> dict[str, Any]:
    fields = {name: getattr(stale.exemption, name) for name in ("policy", "resource", "container", "path")}
    return fields | {"expires": _expires(stale.exemption), "expired": stale.expired}


def _explanation(explanation: Explanation, show_values: bool) -> dict[str, Any]:
    return {
        "resource": explanation.new.urn,
        "file": explanation.file or explanation.new.urn,
        "source": _source(explanation.new),
        "operation": explanation.operation,
        "checked": not explanation.not_checked,
        "reason": explanation.not_checked,
        "differences": [_cause(cause, explanation, show_values) for cause in explanation.causes],
        "pending": _pending(explanation.pending, explanation.new),
        "follows": list(explanation.roots),
        "forgiven": len(explanation.forgiven),
        "notes": explanation.notes,
    }


def _cause(cause: Cause, explanation: Explanation, show_values: bool) -> dict[str, Any]:
    container, path = container_and_path(cause.shown.address)
    if cause.basis is Basis.NEW or cause.quirk is Quirk.RESOURCE_NAME:
        path = ""  # the whole resource
    fields = {
        "container": container,
        "path": path,
        "change": cause.difference.change,
        "origin": cause.origin,
        "policy": cause.policy,
        "fix": fix_of(cause),
        "exempted": _exemption(cause.exemption) if cause.exemption else None,
    }
    return fields | old_and_new(cause.difference, is_masked(cause, explanation)) if show_values else fields

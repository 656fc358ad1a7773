"""Writes the report of `check` as SARIF 2.1.0, for code scanning."""

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ... import __version__
from ...diagnosis.result import Located
from ...model import Rule
from ...policy_pages import page
from ...rules import RULES
from ...runner.exemptions import place_of
from ...runner.result import sentence
from ..reports import CheckReport, error_text
from .check_text import list_unchecked, word_finding
from .github import Location, locate_finding
from .json_output import dumps
from .terminal import name_resource

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"mandatory": "error", "advisory": "warning", "remediate": "note"}
_INDEXES = {rule.name: index for index, rule in enumerate(RULES)}


def render(report: CheckReport) -> list[str]:
    seen: Counter[str] = Counter()
    notifications = [{"level": "error", "message": _encode_message(error_text(error))} for error in report.errors]
    for unchecked in list_unchecked(report):
        text = f"{unchecked.place}: not checked: {sentence(unchecked.reason)}"
        notifications.append({"level": "warning", "message": _encode_message(text)})
    run = {
        "tool": {"driver": {"name": "ecs-diff-guard", "version": __version__, "rules": list(map(_encode_rule, RULES))}},
        "invocations": [{"executionSuccessful": report.exit_code != 2, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_encode_result(located, seen) for located in report.findings],
    }
    return [dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})]


def _encode_rule(rule: Rule) -> dict[str, Any]:
    why = " ".join((rule.why or "").split())
    fix = " ".join(rule.fix.split())
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": f"{why} Fix: {fix}", "markdown": page(rule)},
        "defaultConfiguration": {"enabled": False} if rule.level == "disabled" else {"level": _LEVELS[rule.level]},
        "properties": {"tags": ["ecs", *rule.tags]},
    }


def _encode_result(located: Located, seen: Counter[str]) -> dict[str, Any]:
    """Encodes one finding. `seen` counts the findings of each identity so far, to keep their fingerprints apart."""
    resource = located.result.resource
    name = located.result.rule.name
    # The identity holds names and no line number, so that it stays the same when code moves.
    identity = json.dumps([name, resource.portable_name, *place_of(located.finding)[:2]])
    seen[identity] += 1
    body = word_finding(located) if located.position else f"{name_resource(resource)}\n{word_finding(located)}"
    # GitHub needs a file of the repository. For a stack on standard input, the nearest is the project's own.
    location = locate_finding(located) or (None if located.position else Location("Pulumi.yaml"))
    place = {"physicalLocation": _encode_location(location)} if location else {}
    digest = hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()
    line_hash = f"{digest[:16]}:1"  # the only fingerprint that GitHub reads
    return {
        "ruleId": name,
        "ruleIndex": _INDEXES[name],
        "level": _LEVELS[located.level],
        "message": _encode_message(body),
        "locations": [place | {"logicalLocations": [{"fullyQualifiedName": resource.urn, "kind": "resource"}]}],
        "partialFingerprints": {"place/v1": digest, "primaryLocationLineHash": line_hash},
    }


def _encode_location(location: Location) -> dict[str, Any]:
    path = Path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(location.file, errors="backslashreplace")
    region = {"startLine": location.line or 1}
    if location.column:
        region["startColumn"] = location.column
    return {"artifactLocation": {"uri": uri}, "region": region}


def _encode_message(text: str) -> dict[str, str]:
    """Escapes a text for a message, where SARIF takes `{0}` for an argument and `[a](b)` for a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}

"""`check` as SARIF 2.1.0, for code scanning."""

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
from .check_text import finding_body, not_checked
from .github import Location, location_of
from .json_output import dumps
from .terminal import title

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"mandatory": "error", "advisory": "warning", "remediate": "note"}
_INDEXES = {rule.name: index for index, rule in enumerate(RULES)}


def lines(report: CheckReport) -> list[str]:
    seen: Counter[str] = Counter()
    notifications = [
        *({"level": "error", "message": _message(error_text(error))} for error in report.errors),
        *(
            {"level": "warning", "message": _message(f"{place}: not checked: {sentence(why)}")}
            for place, why in not_checked(report)
        ),
    ]
    run = {
        "tool": {"driver": {"name": "ecs-diff-guard", "version": __version__, "rules": list(map(_rule, RULES))}},
        "invocations": [{"executionSuccessful": report.exit_code != 2, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(located, seen) for located in report.findings],
    }
    return [dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})]


def _rule(rule: Rule) -> dict[str, Any]:
    why, fix = (" ".join(text.split()) for text in (rule.why or "", rule.fix))
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": f"{why} Fix: {fix}", "markdown": page(rule)},
        "defaultConfiguration": {"enabled": False} if rule.level == "disabled" else {"level": _LEVELS[rule.level]},
        "properties": {"tags": ["ecs", *rule.tags]},
    }


def _result(located: Located, seen: Counter[str]) -> dict[str, Any]:
    resource, name = located.result.resource, located.result.rule.name
    # By name, and with no line in it, so that a finding keeps its identity when things move.
    identity = json.dumps([name, resource.portable_name, *place_of(located.finding)[:2]])
    seen[identity] += 1
    body = finding_body(located) if located.position else f"{title(resource)}\n{finding_body(located)}"
    # GitHub needs a file of the repository. For a stack on standard input, the nearest is the project's own.
    location = location_of(located) or (None if located.position else Location("Pulumi.yaml"))
    place = {"physicalLocation": _physical(location)} if location else {}
    digest = hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()
    return {
        "ruleId": name,
        "ruleIndex": _INDEXES[name],
        "level": _LEVELS[located.level],
        "message": _message(body),
        "locations": [place | {"logicalLocations": [{"fullyQualifiedName": resource.urn, "kind": "resource"}]}],
        "partialFingerprints": {"place/v1": digest, "primaryLocationLineHash": f"{digest[:16]}:1"},  # GitHub's
    }


def _physical(location: Location) -> dict[str, Any]:
    path = Path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(location.file, errors="backslashreplace")
    region = {"startLine": location.line or 1} | ({"startColumn": location.column} if location.column else {})
    return {"artifactLocation": {"uri": uri}, "region": region}


def _message(text: str) -> dict[str, str]:
    """In a message, SARIF takes `{0}` for an argument and `[a](b)` for a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}

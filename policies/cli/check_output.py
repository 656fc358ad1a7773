"""The text and JSON output of `check`."""

import json
from collections import Counter
from textwrap import indent
from typing import Any

from ..model import printable
from ..runner.messages import MAX_LISTED, describe, sentence
from .check import Audit, Located
from .terminal import NAME_LIMIT, complain, counted, error_text, paint, title

_COLOURS = {"mandatory": "red", "advisory": "yellow", "remediate": "green"}


def print_text(audit: Audit) -> None:
    for findings in audit.by_result():
        for located in findings[:MAX_LISTED]:
            print(_finding_text(located))
        if len(findings) > MAX_LISTED:
            print(f"... and {len(findings) - MAX_LISTED} more from {findings[0].result.rule.name}.\n")
    for task, reason in audit.tasks:
        if reason:
            print(f"{title(task)}: {paint('not checked', 'yellow')}: {sentence(reason)}")
    print_counts(audit)
    _print_errors(audit)


def print_counts(audit: Audit) -> None:
    checked = [counted(audit.checked_tasks, "task definition")]
    if audit.other_resources:
        checked.append(counted(audit.other_resources, "other resource"))
    if audit.checked_tasks or audit.other_resources:
        levels = Counter(located.level for located in audit.findings)
        tally = ", ".join(f"{levels[level]} {level}" for level in _COLOURS if levels[level])
        print(f"Checked {' and '.join(checked)}: {tally or 'no findings'}.")
    if audit.other_files:
        print(f"Passed over {counted(audit.other_files, 'JSON file')} without a task definition.")


def complain_if_nothing_was_checked(audit: Audit) -> None:
    if audit.exit_code == 2 and not audit.errors:
        complain("nothing could be checked." if audit.tasks else "found no ECS task definition or service to check.")


def finding_body(located: Located) -> str:
    return describe(located.finding) + (f"\n  Value: {printable(located.value, 400)}" if located.value else "")


def print_json(audit: Audit) -> None:
    resources = [{"resource": task.urn, "checked": not reason, "reason": reason} for task, reason in audit.tasks]
    errors = [{"file": error.file, "message": error_text(error)} for error in audit.errors]
    findings = [_finding_json(located) for located in audit.findings]
    print(json.dumps({"findings": findings, "resources": resources, "errors": errors}, indent=2))
    _print_errors(audit)


def _finding_text(located: Located) -> str:
    place = printable(located.file, NAME_LIMIT)
    place += ":{}:{}".format(*located.position) if located.position else f": {title(located.result.resource)}"
    level = paint(f"[{located.level}]", _COLOURS[located.level])
    return f"{paint(place, 'bold')}: {level} {located.result.rule.name}\n{indent(finding_body(located), '  ')}\n"


def _finding_json(located: Located) -> dict[str, Any]:
    line, column = located.position or (None, None)
    fields = vars(located.result.reported(located.finding)) | {"file": located.file, "line": line, "column": column}
    return fields | ({"value": located.value} if located.value else {})


def _print_errors(audit: Audit) -> None:
    for error in audit.errors:
        complain(error_text(error))
    complain_if_nothing_was_checked(audit)

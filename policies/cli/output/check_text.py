"""`check` as text."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from ...model import printable
from ...model.text import counted
from ...runner.messages import MAX_LISTED, describe, sentence
from ..reports import NAME_LIMIT, CheckReport, Located
from .terminal import paint, title

_COLOURS = {"mandatory": "red", "advisory": "yellow", "remediate": "green"}


def lines(report: CheckReport) -> Iterator[str]:
    for findings in report.by_result():
        yield from map(_finding_text, findings[:MAX_LISTED])
        if len(findings) > MAX_LISTED:
            yield f"... and {len(findings) - MAX_LISTED} more from {findings[0].result.rule.name}.\n"
    for status in report.tasks:
        if status.not_checked:
            yield f"{title(status.task)}: {paint('not checked', 'yellow')}: {sentence(status.not_checked)}"
    yield from closing_lines(report)


def closing_lines(report: CheckReport) -> Iterator[str]:
    checked = [counted(report.checked_tasks, "task definition")]
    if report.other_resources:
        checked.append(counted(report.other_resources, "other resource"))
    if report.checked_tasks or report.other_resources:
        levels = Counter(located.level for located in report.findings)
        tally = ", ".join(f"{levels[level]} {level}" for level in _COLOURS if levels[level])
        yield f"Checked {' and '.join(checked)}: {tally or 'no findings'}."
    if report.other_files:
        yield f"Passed over {counted(report.other_files, 'JSON file')} without a task definition."


def finding_body(located: Located) -> str:
    body = describe(located.finding)
    return f"{body}\n  Value: {printable(located.value, 400)}" if located.value else body


def _finding_text(located: Located) -> str:
    place = printable(located.file, NAME_LIMIT)
    place += ":{}:{}".format(*located.position) if located.position else f": {title(located.result.resource)}"
    level = paint(f"[{located.level}]", _COLOURS[located.level])
    return f"{paint(place, 'bold')}: {level} {located.result.rule.name}\n{indent(finding_body(located), '  ')}\n"

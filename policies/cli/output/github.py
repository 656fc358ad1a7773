"""`check --format github`: workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterator

from ...model import printable
from ...runner.messages import MAX_LISTED, sentence
from ..reports import NAME_LIMIT, CheckReport, Located, error_text
from .check_text import closing_lines, finding_body, not_checked
from .terminal import title

_COMMANDS = {"mandatory": "error", "advisory": "warning", "remediate": "notice"}
_IN_MESSAGES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {ord(":"): "%3A", ord(","): "%2C"}


def check_lines(report: CheckReport) -> Iterator[str]:
    """Users' text stands only within a command, where the runner cannot take it for another."""
    for findings in report.by_result():
        for located in findings[:MAX_LISTED]:
            yield _finding_annotation(located, finding_body(located))
        if rest := findings[MAX_LISTED:]:
            yield _finding_annotation(rest[0], f"... and {len(rest)} more.")
    for place, reason in not_checked(report):
        yield _annotation("warning", f"{place}: {sentence(reason)}", title="not checked")
    for error in report.errors:
        yield _annotation("error", error_text(error), file=error.file, title="unusable file")
    yield from closing_lines(report)


def _finding_annotation(located: Located, message: str) -> str:
    line, column = located.position or (None, None)
    if line is None:
        message = f"{title(located.result.resource)}\n{message}"
    return _annotation(
        _COMMANDS[located.level], message, file=located.file, line=line, col=column, title=located.result.rule.name
    )


def _annotation(command: str, message: str, **properties: str | int | None) -> str:
    if properties.get("file") == "<stdin>":
        properties = {"title": properties["title"]}
    texts = {key: printable(str(value), NAME_LIMIT) for key, value in properties.items() if value}
    given = ",".join(f"{key}={text.translate(_IN_PROPERTIES)}" for key, text in texts.items())
    return f"::{command} {given}::{message.translate(_IN_MESSAGES)}"

"""`check --format github`: workflow commands, which GitHub Actions shows as annotations."""

from ..model import printable
from ..runner.messages import MAX_LISTED, sentence
from .check import Audit, Located
from .check_output import complain_if_nothing_was_checked, finding_body, print_counts
from .terminal import NAME_LIMIT, error_text, title

_COMMANDS = {"mandatory": "error", "advisory": "warning", "remediate": "notice"}
_IN_MESSAGES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {ord(":"): "%3A", ord(","): "%2C"}


def print_annotations(audit: Audit) -> None:
    """Users' text is printed only within a command, where the runner cannot take it for another."""
    for findings in audit.by_result():
        for located in findings[:MAX_LISTED]:
            _annotate_finding(located, finding_body(located))
        if rest := findings[MAX_LISTED:]:
            _annotate_finding(rest[0], f"... and {len(rest)} more.")
    for task, reason in audit.tasks:
        if reason:
            _annotate("warning", f"{title(task)}: {sentence(reason)}", title="not checked")
    for error in audit.errors:
        _annotate("error", error_text(error), file=error.file, title="unusable file")
    print_counts(audit)
    complain_if_nothing_was_checked(audit)


def _annotate_finding(located: Located, message: str) -> None:
    line, column = located.position or (None, None)
    if line is None:
        message = f"{title(located.result.resource)}\n{message}"
    _annotate(
        _COMMANDS[located.level], message, file=located.file, line=line, col=column, title=located.result.rule.name
    )


def _annotate(command: str, message: str, **properties: str | int | None) -> None:
    if properties.get("file") == "<stdin>":
        properties = {"title": properties["title"]}
    texts = {key: printable(str(value), NAME_LIMIT) for key, value in properties.items() if value}
    given = ",".join(f"{key}={text.translate(_IN_PROPERTIES)}" for key, text in texts.items())
    print(f"::{command} {given}::{message.translate(_IN_MESSAGES)}")

"""Workflow commands, which GitHub Actions shows as annotations, and the places that they and SARIF point to.

Users' text stands only within a command, where the runner cannot take it for another.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...model import Resource, printable
from ...readers.files import STDIN
from ...runner.result import MAX_LISTED, sentence
from ..reports import NAME_LIMIT, CheckReport, ExplainReport, Located, Report, by_result, error_text
from .check_text import closing_lines, finding_body, not_checked, stale_line
from .explain_text import blocks
from .terminal import title, without_colour

_COMMANDS = {"mandatory": "error", "advisory": "warning", "remediate": "notice"}
_IN_MESSAGES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {ord(":"): "%3A", ord(","): "%2C"}


class Location(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None


def check_lines(report: CheckReport) -> Iterator[str]:
    for findings in by_result(report.findings):
        for located in findings[:MAX_LISTED]:
            yield _finding_annotation(located, finding_body(located))
        if rest := findings[MAX_LISTED:]:
            yield _finding_annotation(rest[0], f"... and {len(rest)} more.")
    for stale in report.stale:
        yield _annotation("notice", stale_line(stale), "stale exemption")
    for place, reason in not_checked(report):
        yield _annotation("warning", f"{place}: {sentence(reason)}", "not checked")
    yield from _error_annotations(report)
    yield from closing_lines(report)


def explain_lines(report: ExplainReport) -> Iterator[str]:
    for block in blocks(report):
        if block.level:
            location = source_location(block.resource) if block.resource else None
            yield _annotation(block.level, without_colour("\n".join(block.lines)), "ecs-diff-guard explain", location)
        elif not block.resource:
            yield from block.lines
    yield from _error_annotations(report)


def _error_annotations(report: Report) -> Iterator[str]:
    for error in report.errors:
        location = None if error.file == STDIN else Location(from_repository(error.file))
        yield _annotation("error", error_text(error), "unusable file", location)


def _finding_annotation(located: Located, message: str) -> str:
    if not located.position:
        message = f"{title(located.result.resource)}\n{message}"
    return _annotation(_COMMANDS[located.level], message, located.result.rule.name, location_of(located))


def _annotation(command: str, message: str, heading: str, location: Location | None = None) -> str:
    properties = {**dict(zip(("file", "line", "col"), location or (), strict=False)), "title": heading}
    texts = {key: printable(str(value), NAME_LIMIT) for key, value in properties.items() if value}
    given = ",".join(f"{key}={text.translate(_IN_PROPERTIES)}" for key, text in texts.items())
    return f"::{command} {given}::{message.translate(_IN_MESSAGES)}"


def location_of(located: Located) -> Location | None:
    """The place in a definition file, else in the program, else the file that was read."""
    source = None if located.position else source_location(located.result.resource)
    if source or located.file == STDIN:
        return source
    return Location(from_repository(located.file), *(located.position or ()))


def source_location(resource: Resource) -> Location | None:
    return (
        Location(from_repository(resource.program.source.file), resource.program.source.line)
        if resource.program.source
        else None
    )


def from_repository(file: str) -> str:
    """GitHub wants paths from the top of the repository, and the command may run in a folder of it."""
    if top := os.environ.get("GITHUB_WORKSPACE"):
        path = Path(os.path.normpath(Path.cwd() / file))
        if path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return Path(file).as_posix()

"""Workflow commands, which GitHub Actions shows as annotations, and the places that they and SARIF point to.

Users' text stands only within a command, where the runner cannot take it for another.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...live.failures import PULUMI
from ...model import Resource, printable
from ...readers.files import STDIN
from ...runner.result import MAX_LISTED, sentence
from ..reports import NAME_LIMIT, CheckReport, ExplainReport, Located, Report, WhyReport, by_result, error_text
from . import explain_text, why_text
from .check_text import closing_lines, finding_body, not_checked, stale_line
from .terminal import title, without_colour

_COMMANDS = {"mandatory": "error", "advisory": "warning", "remediate": "notice"}
_SEVERITIES = ("high", "medium", "low")
_MAX_SHOWN = 10  # of each level, for each step
_IN_MESSAGES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {ord(":"): "%3A", ord(","): "%2C"}


class Location(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None


class _Annotation(NamedTuple):
    command: str
    message: str
    heading: str
    location: Location | None = None


def check_lines(report: CheckReport) -> Iterator[str]:
    yield from _most_important_first([*_error_annotations(report), *_check_annotations(report)])
    yield from closing_lines(report)


def explain_lines(report: ExplainReport) -> Iterator[str]:
    return _block_lines(explain_text.blocks(report), "ecs-diff-guard explain", report)


def why_lines(report: WhyReport) -> Iterator[str]:
    return _block_lines(why_text.blocks(report), "ecs-diff-guard why", report)


def _block_lines(blocks: Iterable[explain_text.Block], heading: str, report: Report) -> Iterator[str]:
    annotations = list(_error_annotations(report))
    plain: list[str] = []
    for block in blocks:
        if block.level:
            location = source_location(block.resource) if block.resource else None
            message = without_colour("\n".join(block.lines))
            annotations.append(_Annotation(block.level, message, heading, location))
        elif not block.resource:
            plain += block.lines
    yield from _most_important_first(annotations)
    yield from plain


def _check_annotations(report: CheckReport) -> Iterator[_Annotation]:
    """What was not checked ranks below the severe findings, and above the others."""
    groups = sorted(by_result(report.findings), key=lambda group: _SEVERITIES.index(group[0].result.rule.severity))
    for findings in groups:
        if findings[0].result.rule.severity == "high":
            yield from _finding_annotations(findings)
    for place, reason in not_checked(report):
        yield _Annotation("warning", f"{place}: {sentence(reason)}", "not checked")
    for findings in groups:
        if findings[0].result.rule.severity != "high":
            yield from _finding_annotations(findings)
    for stale in report.stale:
        yield _Annotation("notice", stale_line(stale), "stale exemption")


def _error_annotations(report: Report) -> Iterator[_Annotation]:
    for error in report.errors:
        location = None if error.file in (STDIN, PULUMI) else Location(from_repository(error.file))
        yield _Annotation(
            "error", error_text(error), "unusable file" if error.file != PULUMI else "Pulumi failed", location
        )


def _finding_annotations(findings: list[Located]) -> Iterator[_Annotation]:
    messages = [finding_body(located) for located in findings[:MAX_LISTED]]
    for located, message in zip(findings, [*messages, f"... and {len(findings) - MAX_LISTED} more."], strict=False):
        named = message if located.position else f"{title(located.result.resource)}\n{message}"
        yield _Annotation(_COMMANDS[located.level], named, located.result.rule.name, location_of(located))


def _most_important_first(annotations: list[_Annotation]) -> Iterator[str]:
    """Within a level, they come in order of importance. Those that GitHub does not show are still in its log."""
    for command in _COMMANDS.values():
        level = [each for each in annotations if each.command == command]
        if len(level) > _MAX_SHOWN:
            rest = f"{len(level) - _MAX_SHOWN + 1} more {command}s are only in the log: GitHub shows {_MAX_SHOWN}."
            level.insert(_MAX_SHOWN - 1, _Annotation(command, rest, "ecs-diff-guard"))
        yield from map(_line, level)


def _line(annotation: _Annotation) -> str:
    command, message, heading, location = annotation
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

"""Workflow commands, which GitHub Actions shows as annotations, and the places that they and SARIF point to.

Users' text never starts a line, so the runner cannot take it for a command.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...diagnosis.result import Located
from ...live.failures import PULUMI
from ...model import printable
from ...model.resource import SourceLine
from ...readers.files import STDIN
from ...runner.result import MAX_LISTED, sentence
from ..reports import NAME_LIMIT, CheckReport, DiagnosisReport, Report, by_result
from . import diagnosis_text, diff_text
from .check_text import closing_lines, finding_body, not_checked, stale_line
from .entries import make_entries
from .naming import name_stack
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


def diagnosis_lines(report: DiagnosisReport) -> Iterator[str]:
    annotations, plain = list(_error_annotations(report)), list[str]()
    for diagnosis in report.diagnoses:
        heading = name_stack(diagnosis, report)
        if diagnosis.kind == "change":
            text = "\n".join(diff_text.lines_of(diagnosis, report))
            annotations.append(_Annotation("warning" if diagnosis.tasks[0].causes else "notice", text, heading))
            continue
        plain += diagnosis_text.opening_lines(diagnosis, report)
        for entry in make_entries(diagnosis, report, with_every_edit=True):
            annotations.append(_Annotation(entry.level, entry.text, heading, source_location(entry.place)))
    annotations += (_Annotation("warning", line, "not checked") for line in diagnosis_text.file_gap_lines(report))
    yield from _most_important_first(annotations)
    # The runner takes a line that starts with `::` for a command, and a row starts with a user's name.
    yield from (f"| {line}".rstrip() for line in (*plain, *diagnosis_text.closing_lines(report)))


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
    for error, text in zip(report.errors, report.error_texts(), strict=True):
        location = None if error.file in (STDIN, PULUMI) else Location(from_repository(error.file))
        yield _Annotation("error", text, "unusable file" if error.file != PULUMI else "Pulumi failed", location)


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
    return f"::{command} {given}::{without_colour(message).translate(_IN_MESSAGES)}"


def location_of(located: Located) -> Location | None:
    """The place in a definition file, else in the program, else the file that was read."""
    source = None if located.position else source_location(located.resource.program.source)
    if source or located.file == STDIN:
        return source
    return Location(from_repository(located.file), *(located.position or ()))


def source_location(place: SourceLine | None) -> Location | None:
    return Location(from_repository(place.file), place.line) if place else None


def from_repository(file: str) -> str:
    """GitHub wants paths from the top of the repository, and the command may run in a folder of it."""
    if top := os.environ.get("GITHUB_WORKSPACE"):
        path = Path(os.path.normpath(Path.cwd() / file))
        if path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return Path(file).as_posix()

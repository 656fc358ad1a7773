"""Writes workflow commands, which GitHub Actions shows as annotations, and finds the places that they point to.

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
from .check_text import list_unchecked, word_closing, word_finding, word_stale
from .entries import make_entries
from .naming import name_stack
from .terminal import name_resource, strip_colour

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


def render_check(report: CheckReport) -> Iterator[str]:
    yield from _write_by_level([*_annotate_errors(report), *_annotate_check(report)])
    yield from word_closing(report)


def render_diagnoses(report: DiagnosisReport) -> Iterator[str]:
    """An annotation for each entry, and then the headlines and tables as plain lines of the log."""
    annotations = list(_annotate_errors(report))
    plain: list[str] = []
    for diagnosis in report.diagnoses:
        heading = name_stack(diagnosis, report)
        if diagnosis.kind == "change":
            text = "\n".join(diff_text.render_comparison(diagnosis, report))
            annotations.append(_Annotation("warning" if diagnosis.tasks[0].causes else "notice", text, heading))
            continue
        plain += diagnosis_text.word_opening(diagnosis, report)
        for entry in make_entries(diagnosis, report, with_every_edit=True):
            annotations.append(_Annotation(entry.level, entry.text, heading, locate_source(entry.place)))
    annotations += (_Annotation("warning", line, "not checked") for line in diagnosis_text.word_file_gaps(report))
    yield from _write_by_level(annotations)
    plain += diagnosis_text.word_closing(report)
    # The runner takes a line that starts with `::` for a command, and a row starts with a user's name.
    yield from (f"| {line}".rstrip() for line in plain)


def _annotate_check(report: CheckReport) -> Iterator[_Annotation]:
    """Makes the annotations of `check`, the most important first.

    What was not checked ranks below the severe findings, and above the others.
    """
    groups = sorted(by_result(report.findings), key=lambda group: _SEVERITIES.index(group[0].result.rule.severity))
    for findings in groups:
        if findings[0].result.rule.severity == "high":
            yield from _annotate_findings(findings)
    for place, reason in list_unchecked(report):
        yield _Annotation("warning", f"{place}: {sentence(reason)}", "not checked")
    for findings in groups:
        if findings[0].result.rule.severity != "high":
            yield from _annotate_findings(findings)
    for stale in report.stale:
        yield _Annotation("notice", word_stale(stale), "stale exemption")


def _annotate_errors(report: Report) -> Iterator[_Annotation]:
    for error, text in zip(report.errors, report.error_texts(), strict=True):
        heading = "Pulumi failed" if error.file == PULUMI else "unusable file"
        location = None if error.file in (STDIN, PULUMI) else Location(relate_to_repository(error.file))
        yield _Annotation("error", text, heading, location)


def _annotate_findings(findings: list[Located]) -> Iterator[_Annotation]:
    """Annotates one policy's findings on one resource. The first that is left out carries the count of the rest."""
    for located in findings[:MAX_LISTED]:
        yield _annotate_finding(located, word_finding(located))
    if left_out := findings[MAX_LISTED:]:
        yield _annotate_finding(left_out[0], f"... and {len(left_out)} more.")


def _annotate_finding(located: Located, message: str) -> _Annotation:
    if not located.position:
        message = f"{name_resource(located.result.resource)}\n{message}"
    return _Annotation(_COMMANDS[located.level], message, located.result.rule.name, locate_finding(located))


def _write_by_level(annotations: list[_Annotation]) -> Iterator[str]:
    """Writes the errors, then the warnings, then the notices, each in the order given.

    GitHub shows only the first few of a level, so the last that it shows says how many more are in the log.
    """
    for command in _COMMANDS.values():
        level = [each for each in annotations if each.command == command]
        if len(level) > _MAX_SHOWN:
            rest = f"{len(level) - _MAX_SHOWN + 1} more {command}s are only in the log: GitHub shows {_MAX_SHOWN}."
            level.insert(_MAX_SHOWN - 1, _Annotation(command, rest, "ecs-diff-guard"))
        yield from map(_write_command, level)


def _write_command(annotation: _Annotation) -> str:
    """Writes one workflow command, escaped as the runner expects."""
    properties: dict[str, str | int | None] = {}
    if location := annotation.location:
        properties = {"file": location.file, "line": location.line, "col": location.column}
    properties["title"] = annotation.heading
    texts = {key: printable(str(value), NAME_LIMIT) for key, value in properties.items() if value}
    given = ",".join(f"{key}={text.translate(_IN_PROPERTIES)}" for key, text in texts.items())
    message = strip_colour(annotation.message).translate(_IN_MESSAGES)
    return f"::{annotation.command} {given}::{message}"


def locate_finding(located: Located) -> Location | None:
    """Finds the place to point to: in a definition file, else in the program, else the file that was read."""
    source = None if located.position else locate_source(located.resource.program.source)
    if source or located.file == STDIN:
        return source
    return Location(relate_to_repository(located.file), *(located.position or ()))


def locate_source(place: SourceLine | None) -> Location | None:
    return Location(relate_to_repository(place.file), place.line) if place else None


def relate_to_repository(file: str) -> str:
    """Makes a path relative to the top of the repository, as GitHub wants. The command may run in a subfolder."""
    if top := os.environ.get("GITHUB_WORKSPACE"):
        path = Path(os.path.normpath(Path.cwd() / file))
        if path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return Path(file).as_posix()

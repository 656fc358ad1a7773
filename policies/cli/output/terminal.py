"""What the formats share: colour, and how a resource is named."""

import os
import re
import sys
from collections.abc import Iterable

from ...jsontext.placeholders import PLACEHOLDER
from ...model import Resource, printable
from ...model.resource import SourceLine, stack_in
from ...runner.result import sentence
from ..reports import NAME_LIMIT, TextReport

_WIDTH = 110
_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}


def paint(text: str, style: str) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if wanted else text


def where(file: str, resource: Resource | None = None) -> str:
    """The file and, in a stack, which stack and which resource."""
    if resource is None or not (stack := stack_in(resource.urn)):
        return printable(resource.urn if resource else file, NAME_LIMIT)
    return f"{printable(file, NAME_LIMIT)}: stack {printable(stack)}: {title(resource)}"


def at_source(resource: Resource) -> str:
    """To follow a resource's title."""
    return f" at {file_and_line(resource.program.source)}" if resource.program.source else ""


def file_and_line(place: SourceLine) -> str:
    return f"{printable(place.file, NAME_LIMIT)}:{place.line}"


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[\d+m", "", text)


def not_checked_line(place: str, reason: str) -> str:
    return f"{place}: {paint('not checked', 'yellow')}: {sentence(reason)}"


def taken_for_placeholder(form: str) -> str:
    return "not known yet" if form == PLACEHOLDER else f"`{form}` was taken for a placeholder"


def title(resource: Resource) -> str:
    if not resource.urn.startswith("urn:"):
        return printable(resource.urn, NAME_LIMIT)
    return f"{printable(resource.name)} ({printable(resource.type)})"


def wrapped(label: str, names: Iterable[str]) -> list[str]:
    """A list that may be long. No name is broken."""
    lines = [label]
    for name in names:
        if len(lines[-1]) + len(name) > _WIDTH:
            lines.append(" ")
        lines[-1] += f" {name},"
    return [*lines[:-1], lines[-1].removesuffix(",")]


def document_lines(report: TextReport) -> list[str]:
    return [report.text] if report.text else []

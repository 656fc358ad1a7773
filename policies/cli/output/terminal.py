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
    """Colours a text, if standard output is a terminal that wants colour."""
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if wanted else text


def name_in_file(file: str, resource: Resource | None = None) -> str:
    """Names a file and, if it holds a stack, the stack and the resource."""
    if resource is None:
        return printable(file, NAME_LIMIT)
    stack = stack_in(resource.urn)
    if not stack:
        return printable(resource.urn, NAME_LIMIT)  # a definition from a file has the file's name for a URN
    return f"{printable(file, NAME_LIMIT)}: stack {printable(stack)}: {name_resource(resource)}"


def word_source(resource: Resource) -> str:
    """Returns " at FILE:LINE" to follow a resource's name, or nothing if its line is not known."""
    return f" at {name_line(resource.program.source)}" if resource.program.source else ""


def name_line(place: SourceLine) -> str:
    return f"{printable(place.file, NAME_LIMIT)}:{place.line}"


def strip_colour(text: str) -> str:
    return re.sub(r"\x1b\[\d+m", "", text)


def word_not_checked(place: str, reason: str) -> str:
    return f"{place}: {paint('not checked', 'yellow')}: {sentence(reason)}"


def word_placeholder(form: str) -> str:
    """Says why a value is pending: Pulumi does not know it yet, or it looks like a template's placeholder."""
    return "not known yet" if form == PLACEHOLDER else f"`{form}` was taken for a placeholder"


def name_resource(resource: Resource) -> str:
    """Names a resource with its type. A definition from a file is named by the file."""
    if not resource.urn.startswith("urn:"):
        return printable(resource.urn, NAME_LIMIT)
    return f"{printable(resource.name)} ({printable(resource.type)})"


def wrap_names(label: str, names: Iterable[str]) -> list[str]:
    """Lists names after a label, over as many lines as they need. No name is broken."""
    lines = [label]
    for name in names:
        if lines[-1] != label and len(lines[-1]) + len(name) > _WIDTH:
            lines.append(" " * len(label))
        lines[-1] += f" {name},"
    return [*lines[:-1], lines[-1].removesuffix(",")]


def render_document(report: TextReport) -> list[str]:
    """Prints a text that the command has already laid out."""
    return [report.text] if report.text else []

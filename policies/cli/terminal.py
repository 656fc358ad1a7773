"""Colour, errors and the wording that the commands share."""

import os
import sys

from ..model import Opaque, Resource, printable
from ..model.comparison import why_unreadable
from .files import InputError

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
NAME_LIMIT = 400  # for file names and URNs


def paint(text: str, style: str) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if wanted else text


def complain(message: str, kind: str = "error") -> None:
    sys.stdout.flush()
    print(f"{kind}: {message}", file=sys.stderr)


def warn(message: str) -> None:
    complain(message, "warning")


def error_text(error: InputError) -> str:
    return f"{printable(error.file, NAME_LIMIT)} {error}."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def title(resource: Resource) -> str:
    if not resource.urn.startswith("urn:"):
        return printable(resource.urn, NAME_LIMIT)
    return f"{printable(resource.name)} ({printable(resource.type)})"


def why_not_checked(task: Resource, command: str) -> str | None:
    reason = why_unreadable(task)
    if reason and task["containerDefinitions"].value is Opaque.HIDDEN:
        reason += f". Run `pulumi stack export --show-secrets | ecs-diff-guard {command} -`"
    return reason and f"containerDefinitions {reason}"

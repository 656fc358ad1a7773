"""Runs a command, and prints its report."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from ..model import printable
from ..readers import InputError
from ..runner.isolation import Warn, once
from .arguments import build_parser
from .commands import baseline, check, explain, mocks, policy, why
from .output import FORMATS
from .output.terminal import without_colour
from .reports import NAME_LIMIT, Report, error_text

_COMMANDS: dict[str, Callable[[Namespace, Warn], Report]] = {
    "why": why.run,
    "check": check.run,
    "explain": explain.run,
    "diff": explain.run_diff,
    "baseline": baseline.run,
    "policy": policy.run,
    "mocks": mocks.run,
}
# GitHub's runner takes a line that starts like this for a command, and a file or a resource may be so named.
_LIKE_A_COMMAND = re.compile(r"^([ \t]*)::", re.MULTILINE)


def dispatch(argv: list[str] | None) -> int:
    args = build_parser().parse_args(argv)
    for option in getattr(args, "repeated", ()):
        _complain(f"{option} is given more than once, and only its last value counts.", "warning")
    outputs: list[tuple[str, Path]] = getattr(args, "output", None) or []
    if args.command == "why" and (reason := why.refusal_of(args) or _unwritable([file for _, file in outputs])):
        _complain(f"{reason}.")
        return 2
    try:
        report = _COMMANDS[args.command](args, once(lambda message: _complain(message, "warning")))
    except InputError as error:
        _complain(error_text(error))
        return 2
    # Only now, since a new file in the project would have changed an image's build context.
    are_written = [_write(file, report, args.command, format_) for format_, file in outputs]
    for line in _lines(report, args.command, args.format):
        print(line)
    for text in () if args.format == "github" else report.error_texts():
        _complain(text)
    if report.complaint:
        _complain(report.complaint)
    return report.exit_code or 2 * (not all(are_written))


def _lines(report: Report, command: str, format_: str) -> Iterator[str]:
    for line in FORMATS[command][format_](report):
        yield line if format_ == "github" else _LIKE_A_COMMAND.sub(r"\1\\:\\:", line)


def _unwritable(files: list[Path]) -> str | None:
    """It neither creates nor empties one."""
    for index, file in enumerate(files):
        problems = {
            "it is a folder": os.path.isdir(file),  # noqa: PTH112 - Path.is_dir raises on some errors
            "its folder does not exist": not os.path.isdir(file.parent),  # noqa: PTH112
            "permission is denied": not os.access(file if os.access(file, os.F_OK) else file.parent, os.W_OK),
            "it is given twice": os.path.realpath(file) in map(os.path.realpath, files[:index]),
        }
        if problem := next((text for text, holds in problems.items() if holds), None):
            return f"{printable(str(file), NAME_LIMIT)} cannot be written: {problem}"
    return None


def _write(file: Path, report: Report, command: str, format_: str) -> bool:
    errors = (f"error: {text}" for text in report.error_texts() if format_ == "text")
    text = "".join(f"{without_colour(line)}\n" for line in (*_lines(report, command, format_), *errors))
    try:
        file.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        _complain(f"{printable(str(file), NAME_LIMIT)} cannot be written: {error.strerror}.")
        return False
    return True


def _complain(message: str, kind: str = "error") -> None:
    sys.stdout.flush()
    if sys.stderr:
        print(f"{kind}: {message}", file=sys.stderr)

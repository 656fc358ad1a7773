"""Runs a command, and prints its report."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from ..model.text import without_runner_commands
from ..readers import InputError
from ..runner.isolation import Warn, once
from .arguments import build_parser
from .output import FORMATS
from .output.terminal import strip_colour
from .reports import Report, error_text
from .safe import make_report_safe, word_complaints

# The module in `commands/` and the function of each command. Only the one that runs is imported.
_COMMANDS = {
    "why": ("why", "run"),
    "check": ("check", "run"),
    "explain": ("explain", "run"),
    "diff": ("explain", "run_diff"),
    "baseline": ("baseline", "run"),
    "policy": ("policy", "run"),
    "mocks": ("mocks", "run"),
}
# GitHub's runner takes a line that starts like this for a command, and a file or a resource may be so named.
_LIKE_A_COMMAND = re.compile(r"^([ \t]*)::", re.MULTILINE)


def dispatch(argv: list[str] | None) -> int:
    args = build_parser().parse_args(argv)
    for option in getattr(args, "repeated", ()):
        _complain(f"{option} is given more than once, and only its last value counts.", "warning")
    outputs: list[tuple[str, Path]] = getattr(args, "output", None) or []
    if args.command == "why" and (reason := _find_refusal_of_why(args)):
        _complain(f"{reason}.")
        return 2
    try:
        report = _import_command(args.command)(args, once(lambda message: _complain(message, "warning")))
    except InputError as error:
        _complain(error_text(error))
        return 2
    complaints = list(word_complaints(report))
    report = make_report_safe(report, formats=[args.format, *(format_ for format_, _ in outputs)])
    # Only now, since a new file in the project would have changed an image's build context.
    are_written = [_write(file, report, args.command, format_) for format_, file in outputs]
    for line in _lines(report, args.command, args.format):
        print(line)
    for complaint in complaints:
        if args.format != "github" or complaint.quotation:  # that format has printed the error itself
            _complain(complaint.text + complaint.quotation, complaint.kind)
    if report.complaint:
        _complain(report.complaint)
    if report.exit_code == 0 and not all(are_written):
        return 2
    return report.exit_code


def _import_command(name: str) -> Callable[[Namespace, Warn], Report]:
    module, function = _COMMANDS[name]
    run: Callable[[Namespace, Warn], Report] = getattr(import_module(f".commands.{module}", __package__), function)
    return run


def _find_refusal_of_why(args: Namespace) -> str | None:
    """Says why `why` cannot run with these arguments, or None if it can."""
    from .commands.why import find_refusal  # here, since no other command needs these modules
    from .report_files import find_output_refusal

    return find_refusal(args) or find_output_refusal(args)


def _lines(report: Report, command: str, format_: str) -> Iterator[str]:
    """Formats a report, and breaks up any line that GitHub's runner would take for a command."""
    for line in FORMATS[command][format_](report):
        yield without_runner_commands(line if format_ == "github" else _LIKE_A_COMMAND.sub(r"\1\\:\\:", line))


def _write(file: Path, report: Report, command: str, format_: str) -> bool:
    """Writes one file of `--output`. Returns whether that worked."""
    from .report_files import write_report  # here, since only `why` needs it

    errors = (f"error: {text}" for text in report.error_texts() if format_ == "text")
    text = "".join(f"{strip_colour(line)}\n" for line in (*_lines(report, command, format_), *errors))
    if failure := write_report(file, text):
        _complain(f"{failure}.")
    return not failure


def _complain(message: str, kind: str = "error") -> None:
    sys.stdout.flush()
    if sys.stderr:
        print(without_runner_commands(f"{kind}: {message}"), file=sys.stderr)

"""The entry point."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable

from ..readers import InputError
from ..runner.isolation import Warn, once
from .arguments import build_parser
from .commands import check, explain
from .output import FORMATS
from .reports import Report, error_text

_COMMANDS: dict[str, Callable[[Namespace, Warn], Report]] = {
    "check": check.run,
    "explain": explain.run,
    "diff": explain.run_diff,
}


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows code page cannot encode every name
    args = build_parser().parse_args(argv)
    try:
        code = _run(args)
        sys.stdout.flush()
    except InputError as error:
        _complain(error_text(error))
        return 2
    except RecursionError:
        _complain("the input is nested too deeply.")
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would otherwise complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return code


def _run(args: Namespace) -> int:
    report = _COMMANDS[args.command](args, once(lambda message: _complain(message, "warning")))
    for line in FORMATS[args.command][args.format](report):
        print(line)
    if args.format != "github":  # there, each is an annotation
        for error in report.errors:
            _complain(error_text(error))
    if report.complaint:
        _complain(report.complaint)
    return report.exit_code


def _complain(message: str, kind: str = "error") -> None:
    sys.stdout.flush()
    print(f"{kind}: {message}", file=sys.stderr)

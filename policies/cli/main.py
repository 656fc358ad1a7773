"""The entry point."""

import io
import os
import sys
from argparse import Namespace

from ..runner.config import ConfigError, Setting, checked, resolve
from . import check_output
from .arguments import build_parser
from .check import audit
from .explain import diff, explain
from .explain_output import print_report
from .files import InputError, read_json
from .github_output import print_annotations
from .terminal import complain, error_text

_CHECK_FORMATS = {"text": check_output.print_text, "json": check_output.print_json, "github": print_annotations}


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows code page cannot encode every name
    args = build_parser().parse_args(argv)
    try:
        code = _run(args)
        sys.stdout.flush()
    except InputError as error:
        complain(error_text(error))
        return 2
    except RecursionError:
        complain("the input is nested too deeply.")
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would otherwise complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return code


def _run(args: Namespace) -> int:
    settings = _read_settings(args.config)
    if args.command != "check":
        return print_report((explain if args.command == "explain" else diff)(args, settings), args)
    found = audit(args, settings)
    _CHECK_FORMATS[args.format](found)
    return found.exit_code


def _read_settings(name: str | None) -> tuple[Setting, ...]:
    if name is None:
        return resolve({})
    file = read_json(name, if_empty="{}")  # Pulumi accepts an empty config file
    try:
        return resolve(checked(file.value))
    except ConfigError as error:
        raise InputError(file.name, f"is not a valid config: {error}") from None

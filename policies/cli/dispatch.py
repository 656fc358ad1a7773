"""Runs a command, and prints its report."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable

from ..live.project import refusal
from ..readers import InputError
from ..runner.isolation import Warn, once
from .arguments import build_parser
from .commands import baseline, check, explain, mocks, policy, why
from .output import FORMATS
from .reports import Report, error_text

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
    if args.command == "why" and (reason := refusal(args.pulumi_arguments)):
        _complain(f"{reason}.")
        return 2
    try:
        report = _COMMANDS[args.command](args, once(lambda message: _complain(message, "warning")))
    except InputError as error:
        _complain(error_text(error))
        return 2
    annotates = args.format == "github"
    for line in FORMATS[args.command][args.format](report):
        print(line if annotates else _LIKE_A_COMMAND.sub(r"\1\\:\\:", line))
    for unusable in () if annotates else report.errors:
        _complain(error_text(unusable))
    if report.complaint:
        _complain(report.complaint)
    return report.exit_code


def _complain(message: str, kind: str = "error") -> None:
    sys.stdout.flush()
    if sys.stderr:
        print(f"{kind}: {message}", file=sys.stderr)

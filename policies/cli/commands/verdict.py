"""Decides the exit code of a report, and the complaint that goes with exit 2."""

from argparse import Namespace
from collections.abc import Collection

from ...diagnosis.result import exit_code
from ..reports import Report

# What fails each command without `--fail-on`.
_DEFAULTS = {"why": ("perpetual", "mandatory"), "explain": ("differs",), "diff": ("differs",)}


def fail_on(args: Namespace) -> Collection[str]:
    """The words that make the command exit 1."""
    chosen: Collection[str] | None = getattr(args, "fail_on", None)
    if chosen is None:
        return _DEFAULTS.get(args.command, ("mandatory",))
    # Nobody who fails on an advisory wants the graver findings to pass.
    return {*chosen, "mandatory"} if "advisory" in chosen else chosen


def decide(report: Report, args: Namespace, found: set[str]) -> None:
    """Sets the report's exit code and its complaint.

    `found` holds the words of `--fail-on` that apply, and the reasons why the answer is incomplete.
    """
    report.exit_code = exit_code(found, fail_on(args))
    wanted = "task definition" if args.command == "explain" else "task definition or service"
    no_ecs = "the stack has no ECS in it" if args.command == "why" else f"found no ECS {wanted} to check"
    complaints = {
        "preview failed": "a preview failed, so not everything was checked.",
        "nothing checked": "nothing could be checked.",
        "no ecs": f"{no_ecs}. If that is fine, pass --allow-empty.",
    }
    if report.exit_code == 2 and not report.errors:
        report.complaint = next(text for word, text in complaints.items() if word in found)


def found_in_files(report: Report, args: Namespace, *, examined: bool | None) -> set[str]:
    """Returns the words for what is incomplete about the input files.

    `examined` says whether anything could be checked. It is None if the input has no ECS in it.
    """
    has_unread = any(gap.resource or not args.allow_empty for gap in report.gaps)
    # A preview leaves out what is unchanged, so one without ECS does not show that the stack has none.
    conditions = {
        "unchecked": report.gaps,
        "unusable file": report.errors,
        "preview failed": any(gap.failed for gap in report.gaps),
        "nothing checked": examined is False or (examined is None and has_unread),
        "no ecs": examined is None and not (args.allow_empty or report.has_preview),
    }
    return {word for word, holds in conditions.items() if holds}

"""The exit code of `check` and `explain`."""

from argparse import Namespace

from ..reports import Report


def decide(report: Report, args: Namespace, *, found: set[str], fails_by_default: bool, examined: bool | None) -> None:
    """`found` holds the words of `--fail-on` that apply. `examined` is None if the input has no ECS in it."""
    if report.gaps:
        found = found | {"unchecked"}
    if report.errors:
        report.exit_code = 2
    elif fails_by_default if args.fail_on is None else not found.isdisjoint(args.fail_on):
        report.exit_code = 1
    elif any(gap.failed for gap in report.gaps):
        report.exit_code, report.complaint = 2, "a preview failed, so not everything was checked."
    elif examined is False or (examined is None and any(gap.resource or not args.allow_empty for gap in report.gaps)):
        report.exit_code, report.complaint = 2, "nothing could be checked."
    elif examined is None and not (args.allow_empty or report.has_preview):  # a preview leaves out what is unchanged
        report.exit_code = 2
        wanted = "task definition" if args.command == "explain" else "task definition or service"
        report.complaint = f"found no ECS {wanted} to check. If that is fine, pass --allow-empty."

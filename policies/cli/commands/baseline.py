"""`baseline`: prints the config with a narrow exemption for each finding that blocks today."""

from argparse import Namespace

from ...runner.baseline import with_exemptions
from ...runner.isolation import Warn
from ..output.check_text import not_checked
from ..output.json_output import dumps
from ..reports import TextReport
from .check import run_with
from .inputs import read_config

_MAX_WARNINGS = 5


def run(args: Namespace, warn: Warn) -> TextReport:
    config, settings = read_config(args.config, warn)
    checked = run_with(settings, args, warn)
    gaps = list(not_checked(checked))
    for place, reason in gaps[:_MAX_WARNINGS]:
        warn(f"{place} was not checked, so a fault there may still block: {reason}.")
    if len(gaps) > _MAX_WARNINGS:
        warn(f"In all, {len(gaps)} were not checked. Run `check` on the same files for the list.")
    # Half a baseline would look like a whole one, and might replace the config that it came from.
    if checked.exit_code == 2:
        return TextReport(2, checked.errors, complaint=checked.complaint)
    blocking = [(each.result, each.finding) for each in checked.findings if each.level == "mandatory"]
    return TextReport(text=dumps(with_exemptions(config, blocking, args.expires, any_stack=args.all_stacks)))

"""`baseline`: prints the config with a narrow exemption for each finding that blocks today."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ...model import Finding, Resource
from ...runner.baseline import with_exemptions
from ...runner.config import parse_config
from ...runner.isolation import Warn
from ...runner.result import Result
from ...runner.run import run_rules
from ..output.check_text import list_unchecked
from ..output.json_output import dumps
from ..reports import TextReport
from .check import run_with
from .inputs import read_config

_MAX_WARNINGS = 5


def run(args: Namespace, warn: Warn) -> TextReport:
    config, settings = read_config(args.config, warn)
    checked = run_with(settings, args, warn)
    gaps = list(list_unchecked(checked))
    for place, reason in gaps[:_MAX_WARNINGS]:
        warn(f"{place} was not checked, so a finding there may still block: {reason}.")
    if len(gaps) > _MAX_WARNINGS:
        warn(f"In all, {len(gaps)} were not checked. Run `check` on the same files for the list.")
    # Half a baseline would look like a whole one, and might replace the config that it came from.
    if checked.exit_code == 2:
        return TextReport(2, checked.errors, complaint=checked.complaint)
    blocking = [(each.result, each.finding) for each in checked.findings if each.level == "mandatory"]
    config = with_exemptions(config, blocking, args.expires, warn, any_stack=args.all_stacks)
    uncovered = _uncovered_by(config, [result.resource for result, _ in blocking])
    return TextReport(text=dumps(with_exemptions(config, uncovered, args.expires, warn, any_stack=args.all_stacks)))


def _uncovered_by(config: dict[str, Any], resources: list[Resource]) -> Iterator[tuple[Result, Finding]]:
    """Finds what blocks only under the new config.

    A secret name can widen an exemption to its whole resource, and `read-back` then reports the same cause.
    """

    def ignore(_: str) -> None:
        """The first run has given the warnings."""

    with_secrets = {id(each): each for each in resources if each.secrets}
    settings = parse_config(config, ignore) if with_secrets else []
    for result in run_rules(list(with_secrets.values()), settings, ignore):
        if result.rule.scope == "deployed":
            yield from ((result, finding) for finding in result.findings if result.level_of(finding) == "mandatory")

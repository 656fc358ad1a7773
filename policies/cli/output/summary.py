"""Sums up `check` on many stacks in about two screens: the totals, the policies, and the worst stacks."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...model import printable
from ...model.text import counted
from ...rules import RULES
from ..reports import CheckReport
from .check_text import word_closing

_MAX_STACKS = 10
_MAX_NOT_CHECKED = 5


class Counts(NamedTuple):
    mandatory: int
    advisory: int
    remediated: int
    exempted: int


class PolicyRow(NamedTuple):
    policy: str
    counts: Counts
    files: int  # with a finding that is not exempted


def count_by_policy(report: CheckReport) -> list[PolicyRow]:
    """Counts the findings of each policy that has any. The worst policy comes first."""
    levels: dict[str, Counter[str]] = defaultdict(Counter)
    files = defaultdict(set)
    for located in report.findings:
        levels[located.result.rule.name][located.level] += 1
        files[located.result.rule.name].add(located.file)
    for located in report.exempted:
        levels[located.result.rule.name]["exempted"] += 1
    rows = []
    for policy, tally in levels.items():
        counts = Counts(tally["mandatory"], tally["advisory"], tally["remediate"], tally["exempted"])
        rows.append(PolicyRow(policy, counts, len(files[policy])))
    return sorted(rows, key=lambda row: row.counts, reverse=True)


def render(report: CheckReport) -> Iterator[str]:
    levels_by_file: dict[str, Counter[str]] = defaultdict(Counter)
    for located in report.findings:
        levels_by_file[located.file][located.level] += 1
    unchecked = _list_unchecked_files(report)
    noun = "stack" if all(each.kind in ("export", "preview") for each in report.read) else "file"
    blocked = sum(tally["mandatory"] > 0 for tally in levels_by_file.values())
    yield (
        f"Read {counted(len(report.read), noun)}: {len(levels_by_file)} affected, {blocked} of them blocked; "
        f"{len(unchecked)} not checked, or not in full."
    )
    yield from word_closing(report)
    if report.stale:
        yield f"{counted(len(report.stale), 'exemption')} can be removed; `--format text` names them."
    yield from _tabulate_policies(report, noun)

    stacks = {each.file: each.stack for each in report.read}
    yield from _tabulate_worst_files(levels_by_file, stacks, noun)
    if unchecked:
        yield "\nNot checked, or not in full (`--format text` says why):"
        yield from (f"  {_name_file(file, stacks.get(file))}" for file in unchecked[:_MAX_NOT_CHECKED])
        if len(unchecked) > _MAX_NOT_CHECKED:
            yield f"  ... and {len(unchecked) - _MAX_NOT_CHECKED} more"


def _list_unchecked_files(report: CheckReport) -> list[str]:
    """Lists, once each, the files that could not be read or of which a part was not checked."""
    files = [each.file for each in report.tasks if each.not_checked]
    files += [gap.file for gap in report.gaps]
    files += [error.file for error in report.errors]
    return list(dict.fromkeys(files))


def _tabulate_policies(report: CheckReport, noun: str) -> Iterator[str]:
    """A table of the policies that found something, and below it the names of the others."""
    rows = count_by_policy(report)
    heading = ("Policy", "Mandatory", "Advisory", "Remediated", "Exempted", f"{noun.title()}s")
    yield from _tabulate(heading, [(row.policy, *row.counts, row.files) for row in rows])
    listed = {row.policy for row in rows}
    silent = [rule.name for rule in RULES if rule.name not in listed]
    if rows and silent:
        text = f"Off, or no findings: {', '.join(silent)}"
        yield textwrap.fill(text, 110, break_on_hyphens=False, subsequent_indent="  ")


def _tabulate_worst_files(
    levels_by_file: Mapping[str, Counter[str]], stacks: Mapping[str, str | None], noun: str
) -> Iterator[str]:
    """A table of the files with the most mandatory findings. The count of all findings decides a tie."""
    worst_first = sorted(
        levels_by_file, key=lambda file: (-levels_by_file[file]["mandatory"], -levels_by_file[file].total())
    )
    rows = []
    for file in worst_first[:_MAX_STACKS]:
        tally = levels_by_file[file]
        rows.append((_name_file(file, stacks.get(file)), tally["mandatory"], tally["advisory"]))
    return _tabulate((f"The {noun}s that need most work", "Mandatory", "Advisory"), rows)


def _name_file(file: str, stack: str | None) -> str:
    return f"{printable(stack, 40)} ({printable(file, 50)})" if stack else printable(file)


def _tabulate(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Lays out a table, if it has rows: names on the left, and numbers aligned to the right under their labels."""
    if not rows:
        return
    name_width = max(len(str(row[0])) for row in (heading, *rows))
    yield ""
    for name, *numbers in (heading, *rows):
        cells = [str(number).rjust(len(label)) for number, label in zip(numbers, heading[1:], strict=True)]
        yield "  ".join([str(name).ljust(name_width), *cells])

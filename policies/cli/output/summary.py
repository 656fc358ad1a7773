"""`check` on many stacks, in two screens."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model import printable
from ...model.text import counted
from ...rules import RULES
from ..reports import CheckReport
from .check_text import closing_lines

_MAX_STACKS = 10
_MAX_NOT_CHECKED = 5


class PolicyRow(NamedTuple):
    policy: str
    counts: tuple[int, ...]  # mandatory, advisory, remediated, exempted
    files: int  # with a finding that is not exempted


def policy_rows(report: CheckReport) -> list[PolicyRow]:
    """Of the policies that found something, the worst first."""
    levels: dict[str, Counter[str]] = defaultdict(Counter)
    files = defaultdict(set)
    for located in report.findings:
        levels[located.result.rule.name][located.level] += 1
        files[located.result.rule.name].add(located.file)
    for located in report.exempted:
        levels[located.result.rule.name]["exempted"] += 1
    columns = ("mandatory", "advisory", "remediate", "exempted")
    rows = [PolicyRow(name, tuple(tally[each] for each in columns), len(files[name])) for name, tally in levels.items()]
    return sorted(rows, key=lambda row: row.counts, reverse=True)


def lines(report: CheckReport) -> Iterator[str]:
    by_file: dict[str, Counter[str]] = defaultdict(Counter)
    for located in report.findings:
        by_file[located.file][located.level] += 1
    unchecked = [each.file for each in report.tasks if each.not_checked] + [each.file for each in report.gaps]
    unchecked = list(dict.fromkeys([*unchecked, *(error.file for error in report.errors)]))
    noun = "stack" if all(each.kind in ("export", "preview") for each in report.read) else "file"
    blocked = sum(bool(tally["mandatory"]) for tally in by_file.values())
    yield (
        f"Read {counted(len(report.read), noun)}: {len(by_file)} affected, {blocked} of them blocked; "
        f"{len(unchecked)} not checked, or not in full."
    )
    yield from closing_lines(report)
    if report.stale:
        yield f"{counted(len(report.stale), 'exemption')} can be removed; `--format text` names them."

    rows = policy_rows(report)
    heading = ("Policy", "Mandatory", "Advisory", "Remediated", "Exempted", f"{noun.title()}s")
    yield from _table(heading, [(row.policy, *row.counts, row.files) for row in rows])
    silent = [rule.name for rule in RULES if rule.name not in {row.policy for row in rows}]
    if rows and silent:
        yield textwrap.fill(
            f"Off, or no findings: {', '.join(silent)}", 110, break_on_hyphens=False, subsequent_indent="  "
        )

    stacks = {each.file: each.stack for each in report.read}

    def name(file: str) -> str:
        return f"{printable(stack, 40)} ({printable(file, 50)})" if (stack := stacks.get(file)) else printable(file)

    worst = sorted(by_file.items(), key=lambda item: (-item[1]["mandatory"], -item[1].total()))[:_MAX_STACKS]
    cells = [(name(file), tally["mandatory"], tally["advisory"]) for file, tally in worst]
    yield from _table((f"The {noun}s that need most work", "Mandatory", "Advisory"), cells)
    if unchecked:
        yield "\nNot checked, or not in full (`--format text` says why):"
        yield from (f"  {name(file)}" for file in unchecked[:_MAX_NOT_CHECKED])
        if len(unchecked) > _MAX_NOT_CHECKED:
            yield f"  ... and {len(unchecked) - _MAX_NOT_CHECKED} more"


def _table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    if not rows:
        return
    width = max(len(str(row[0])) for row in (heading, *rows))
    yield ""
    for first, *others in (heading, *rows):
        yield "  ".join(
            [
                f"{first!s:{width}}",
                *(f"{cell!s:>{len(label)}}" for cell, label in zip(others, heading[1:], strict=True)),
            ]
        )

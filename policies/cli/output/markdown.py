"""A pull request's comment, or a job summary. Users' text stands only in code, where Markdown leaves it alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from ...model.text import counted
from ...runner.result import sentence
from ..reports import CheckReport, ExplainReport, Report, WhyReport, error_text
from . import explain_text, why_text
from .check_text import Entry, closing_lines, entries, exempted_line, not_checked, placeholder_lines, stale_line
from .summary import policy_rows
from .terminal import without_colour

MAX_BYTES = 60_000  # a comment takes 65,536 characters, and users add a line of their own
_MAX_BLOCK = 6000  # characters; four bytes each still fit
_CUT = "\n... and more, which `--format text` prints."


def check_lines(report: CheckReport) -> Iterator[str]:
    head = ["## ecs-diff-guard", *closing_lines(report)]
    if rows := policy_rows(report):
        table = ["| Policy | Mandatory | Advisory | Remediated | Exempted |", "|---|--:|--:|--:|--:|"]
        table += [f"| `{row.policy}` | {' | '.join(map(str, row.counts))} |" for row in rows]
        head.append("\n".join(table))
    gaps = [f"{place}: {sentence(reason)}" for place, reason in not_checked(report)]
    # What blocks comes first, so that it is not what the limit cuts off.
    ordered = sorted(report.findings, key=lambda located: located.level != "mandatory")
    groups = (list(group) for _, group in groupby(entries(ordered), key=lambda each: id(each.findings[0].result)))
    rest = [
        *_section("Placeholders", placeholder_lines(report)),
        *_section("Stale exemptions", map(stale_line, report.stale)),
        *_section("Exempted", map(exempted_line, report.exempted)),
    ]
    return _within_limit(chain(head, _errors(report), _section("Not checked", gaps), map(_findings, groups), rest))


def explain_lines(report: ExplainReport) -> Iterator[str]:
    ordered = sorted(explain_text.blocks(report), key=lambda block: (bool(block.resource), block.level != "error"))
    return _within_limit(chain(["## ecs-diff-guard explain"], _errors(report), map(_block, ordered)))


def why_lines(report: WhyReport) -> Iterator[str]:
    """The answer and what was checked come first, so that they are not what the limit cuts off."""
    answer, *rest = why_text.blocks(report)
    ordered = [answer, *rest[-1:], *rest[:-1]]
    return _within_limit(chain(["## ecs-diff-guard why"], _errors(report), map(_block, ordered)))


def _block(block: explain_text.Block) -> str:
    return _code(block.lines) if block.resource or block.level else "\n".join(block.lines)


def _findings(group: list[Entry]) -> str:
    first, listed = group[0].findings[0], [f"{entry.place}\n{entry.body}" for entry in group]
    if left_out := sum(entry.left_out for entry in group):
        listed.append(f"... and {left_out} more.")
    return f"**{first.level}** `{first.result.rule.name}`\n\n{_code(listed)}"


def _errors(report: Report) -> Iterator[str]:
    return _section("Could not be read", map(error_text, report.errors))


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if listed := list(lines):
        yield f"**{heading}**\n\n{_code(listed)}"


def _code(lines: Iterable[str]) -> str:
    text = without_colour("\n".join(lines))
    if len(text) > _MAX_BLOCK:
        text = text[:_MAX_BLOCK].rpartition("\n")[0] + _CUT
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _within_limit(parts: Iterator[str]) -> Iterator[str]:
    size = 0
    for part in parts:
        size += len(part.encode(errors="backslashreplace")) + 2
        if size > MAX_BYTES:
            left = counted(1 + sum(1 for _ in parts), "more part")
            yield f"Left out, to fit GitHub's limit: {left}. `--format text` prints everything."
            return
        yield f"{part}\n"

"""A pull request's comment, or a job summary. Users' text stands only in code, where Markdown leaves it alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ...model.text import counted
from ...runner.result import MAX_LISTED, sentence
from ..reports import CheckReport, ExplainReport, Located, Report, by_result, error_text
from .check_text import (
    closing_lines,
    exempted_line,
    finding_body,
    not_checked,
    place_text,
    placeholder_lines,
    stale_line,
)
from .explain_text import blocks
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
    groups = by_result(ordered)
    rest = [
        *_section("Placeholders", placeholder_lines(report)),
        *_section("Stale exemptions", map(stale_line, report.stale)),
        *_section("Exempted", map(exempted_line, report.exempted)),
    ]
    return _within_limit(chain(head, _errors(report), _section("Not checked", gaps), map(_findings, groups), rest))


def explain_lines(report: ExplainReport) -> Iterator[str]:
    ordered = sorted(blocks(report), key=lambda block: (bool(block.resource), block.level != "error"))
    parts = (_code(block.lines) if block.resource or block.level else "\n".join(block.lines) for block in ordered)
    return _within_limit(chain(["## ecs-diff-guard explain"], _errors(report), parts))


def _findings(findings: list[Located]) -> str:
    listed = [f"{place_text(located)}\n{finding_body(located)}" for located in findings[:MAX_LISTED]]
    if len(findings) > MAX_LISTED:
        listed.append(f"... and {len(findings) - MAX_LISTED} more.")
    return f"**{findings[0].level}** `{findings[0].result.rule.name}`\n\n{_code(listed)}"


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

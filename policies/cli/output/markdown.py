"""A pull request's comment, or a job summary. Users' text stands only in code, where Markdown leaves it alone."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from ...diagnosis.result import Diagnosis
from ...model.text import counted
from ...runner.result import sentence
from ..reports import CheckReport, DiagnosisReport, Report
from . import diagnosis_text, diff_text
from .check_text import Entry, closing_lines, entries, exempted_line, not_checked, placeholder_lines, stale_line
from .entries import make_entries
from .headline import word_headline
from .naming import name_stack
from .rows import make_rows, word_unchanged
from .summary import policy_rows
from .terminal import file_and_line, without_colour

MAX_BYTES = 60_000  # a comment takes 65,536 characters, and users add a line of their own
_MAX_BLOCK = 6000  # characters; four bytes each still fit
_MAX_ROWS = 100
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


def diagnosis_lines(report: DiagnosisReport) -> Iterator[str]:
    """The answers come first, so that they are not what the limit cuts off."""
    openings = (part for each in report.diagnoses for part in _opening(each, report))
    details = (part for each in report.diagnoses for part in _details(each, report))
    gaps = _section("Not checked", diagnosis_text.file_gap_lines(report))
    errors = _errors(report, "Pulumi failed" if report.command == "why" else "Could not be read")
    head = [f"## ecs-diff-guard {report.command}"]
    return _within_limit(chain(head, errors, openings, gaps, details, diagnosis_text.closing_lines(report)))


def _opening(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    if diagnosis.kind == "change":
        yield _code(diff_text.lines_of(diagnosis, report))
        return
    yield f"**{_span(name_stack(diagnosis, report))}: {word_headline(diagnosis, _span)}**"
    rows = make_rows(diagnosis)
    table = ["| Service | This run | Why |", "|---|---|---|"]
    for row in rows[:_MAX_ROWS]:
        why = "; ".join(f"{label} {_span(text.replace('`', '')) if text else ''}".strip() for label, text in row.why)
        cells = (cell.replace("|", "\\|") for cell in (_span(row.name), row.fate, why))
        table.append(f"| {' | '.join(cells)} |")
    if rows:
        more = [f"... and {counted(len(rows) - _MAX_ROWS, 'more row')}."] * (len(rows) > _MAX_ROWS)
        yield from ("\n".join(table), *more, *word_unchanged(diagnosis))


def _details(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    stack = [name_stack(diagnosis, report)] * (len(report.diagnoses) > 1)
    for entry in make_entries(diagnosis, report) if diagnosis.kind != "change" else ():
        places = (*stack, *([file_and_line(entry.place)] if entry.place else ()))
        where = "".join(f" <code>{html.escape(each)}</code>" for each in places)
        yield f"<details><summary>{entry.label}{where}</summary>\n\n{_code([entry.text])}\n\n</details>"


def _span(text: str) -> str:
    fence = "`" * max([1, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence} {text} {fence}" if "`" in text or not text.strip() else f"{fence}{text}{fence}"


def _findings(group: list[Entry]) -> str:
    first, listed = group[0].findings[0], [f"{entry.place}\n{entry.body}" for entry in group]
    if left_out := sum(entry.left_out for entry in group):
        listed.append(f"... and {left_out} more.")
    return f"**{first.level}** `{first.result.rule.name}`\n\n{_code(listed)}"


def _errors(report: Report, heading: str = "Could not be read") -> Iterator[str]:
    return _section(heading, report.error_texts())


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

"""Writes a report as Markdown, for a pull request's comment or a job summary.

Users' text stands in code wherever it is more than a plain word, so Markdown and GitHub leave it alone.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from ...diagnosis.result import Diagnosis
from ...model.text import counted
from ...runner.result import sentence
from ..reports import CheckReport, DiagnosisReport, Report
from . import diagnosis_text, diff_text
from .check_text import (
    FindingGroup,
    group_findings,
    list_unchecked,
    name_group,
    word_closing,
    word_exempted,
    word_group_body,
    word_placeholders,
    word_stale,
)
from .entries import Entry, make_entries
from .headline import word_headline
from .markdown_text import make_fence, write_code, write_prose
from .naming import name_stack
from .rows import Row, make_rows, word_unchanged
from .summary import count_by_policy
from .terminal import name_line, strip_colour

MAX_BYTES = 60_000  # a comment takes 65,536 characters, and users add a line of their own
_MAX_BLOCK = 6000  # characters; four bytes each still fit
_MAX_ROWS = 100
_CUT = "\n... and more, which `--format text` prints."


def render_check(report: CheckReport) -> Iterator[str]:
    """The totals and a table of policies, then what was not checked, the findings and the exemptions."""
    head = ["## ecs-diff-guard", *word_closing(report)]
    if rows := count_by_policy(report):
        table = ["| Policy | Mandatory | Advisory | Remediated | Exempted |", "|---|--:|--:|--:|--:|"]
        table += [f"| `{row.policy}` | {' | '.join(map(str, row.counts))} |" for row in rows]
        head.append("\n".join(table))
    gaps = [f"{place}: {sentence(reason)}" for place, reason in list_unchecked(report)]
    # What blocks comes first, so that it is not what the limit cuts off.
    ordered = sorted(report.findings, key=lambda located: located.level != "mandatory")
    by_policy_and_resource = groupby(group_findings(ordered), key=lambda group: id(group.findings[0].result))
    findings = (_write_findings(list(groups)) for _, groups in by_policy_and_resource)
    rest = [
        *_write_section("Placeholders", word_placeholders(report)),
        *_write_section("Stale exemptions", map(word_stale, report.stale)),
        *_write_section("Exempted", map(word_exempted, report.exempted)),
    ]
    return _cut_to_limit(chain(head, _write_errors(report), _write_section("Not checked", gaps), findings, rest))


def render_diagnoses(report: DiagnosisReport) -> Iterator[str]:
    """Every stack's headline and table, then the details.

    The answers come first, so that they are not what the limit cuts off.
    """
    openings = (part for each in report.diagnoses for part in _write_opening(each, report))
    details = (part for each in report.diagnoses for part in _write_details(each, report))
    gaps = _write_section("Not checked", diagnosis_text.word_file_gaps(report))
    errors = _write_errors(report, "Pulumi failed" if report.command == "why" else "Could not be read")
    head = [f"## ecs-diff-guard {report.command}"]
    return _cut_to_limit(chain(head, errors, openings, gaps, details, diagnosis_text.word_closing(report)))


def _write_opening(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    if diagnosis.kind == "change":
        yield _quote_block(diff_text.render_comparison(diagnosis, report))
        return
    yield f"**{write_code(name_stack(diagnosis, report))}: {word_headline(diagnosis, write_code)}**"
    rows = make_rows(diagnosis)
    if not rows:
        return
    yield "\n".join(["| Service | This run | Why |", "|---|---|---|", *map(_write_row, rows[:_MAX_ROWS])])
    if len(rows) > _MAX_ROWS:
        yield f"... and {counted(len(rows) - _MAX_ROWS, 'more row')}."
    yield from word_unchanged(diagnosis)


def _write_row(row: Row) -> str:
    cells = [row.word_names(write_code), row.fate, "; ".join(map(write_prose, row.why))]
    escaped = [cell.replace("|", "\\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"


def _write_details(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    """Writes the entries. Reasons, warnings and notes stay in view, and what a reviewer can skip is folded away."""
    if diagnosis.kind == "change":
        return
    stack = name_stack(diagnosis, report) if len(report.diagnoses) > 1 else None
    for entry in make_entries(diagnosis, report):
        text = _write_entry(entry, stack)
        is_in_view = entry.level != "notice" or entry.label == "Note"
        yield text if is_in_view else f"<details><summary>{entry.label}</summary>\n\n{text}\n\n</details>"


def _write_entry(entry: Entry, stack: str | None) -> str:
    in_stack = f" in {write_code(stack)}" if stack else ""
    at_line = f" at {write_code(name_line(entry.place))}" if entry.place else ""
    if entry.place and name_line(entry.place) in entry.statement:  # a list of resources gives each one's line
        at_line = ""
    first = f"**{entry.label}**{in_stack}{at_line}: {write_prose(entry.statement[:_MAX_BLOCK])}".rstrip()
    # A backslash at the end of a line breaks it, in a job summary as in a comment.
    prose = "\\\n".join([first, *(write_prose(line[:_MAX_BLOCK]) for line in entry.details)])
    return f"{prose}\n\n{_quote_block(entry.listing)}" if entry.listing else prose


def _write_findings(groups: list[FindingGroup]) -> str:
    """Writes the findings of one policy on one resource, under one heading."""
    first = groups[0].findings[0]
    listed = [f"{name_group(group)}\n{word_group_body(group)}" for group in groups]
    if left_out := sum(group.left_out for group in groups):
        listed.append(f"... and {left_out} more.")
    return f"**{first.level}** `{first.result.rule.name}`\n\n{_quote_block(listed)}"


def _write_errors(report: Report, heading: str = "Could not be read") -> Iterator[str]:
    return _write_section(heading, report.error_texts())


def _write_section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if listed := list(lines):
        yield f"**{heading}**\n\n{_quote_block(listed)}"


def _quote_block(lines: Iterable[str]) -> str:
    """Puts lines into a code block, and cuts one that is too long at the end of a line."""
    text = strip_colour("\n".join(lines))
    if len(text) > _MAX_BLOCK:
        text = text[:_MAX_BLOCK].rpartition("\n")[0] + _CUT
    fence = make_fence(text, shortest=3)
    return f"{fence}text\n{text}\n{fence}"


def _cut_to_limit(parts: Iterator[str]) -> Iterator[str]:
    """Passes the parts on while they fit into a comment, and then says how many were left out."""
    size = 0
    for part in parts:
        size += len(part.encode(errors="backslashreplace")) + 2
        if size > MAX_BYTES:
            left = counted(1 + sum(1 for _ in parts), "more part")
            yield f"Left out, to fit GitHub's limit: {left}. `--format text` prints everything."
            return
        yield f"{part}\n"

"""The formats. Each turns a report into lines, and decides nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from . import check_text, explain_text, github, json_output, markdown, sarif, summary, terminal, why_text

# For each command, its formats.
FORMATS: dict[str, dict[str, Callable[[Any], Iterable[str]]]] = {
    "why": {
        "text": why_text.lines,
        "json": json_output.why_lines,
        "github": github.why_lines,
        "markdown": markdown.why_lines,
    },
    "check": {
        "text": check_text.lines,
        "json": json_output.check_lines,
        "github": github.check_lines,
        "sarif": sarif.lines,
        "markdown": markdown.check_lines,
        "summary": summary.lines,
    },
    "explain": {
        "text": explain_text.lines,
        "json": json_output.explain_lines,
        "github": github.explain_lines,
        "markdown": markdown.explain_lines,
    },
    "diff": {"text": explain_text.lines, "json": json_output.explain_lines},
    "baseline": {"text": terminal.document_lines},
    "mocks": {"json": json_output.check_lines},
    "policy": {"text": terminal.document_lines},
}

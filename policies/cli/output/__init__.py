"""The formats. Each turns a report into lines, and decides nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from . import check_text, diagnosis_text, diff_text, github, json_output, markdown, sarif, summary, terminal

_DIAGNOSES: dict[str, Callable[[Any], Iterable[str]]] = {
    "text": diagnosis_text.lines,
    "json": json_output.diagnosis_lines,
    "github": github.diagnosis_lines,
    "markdown": markdown.diagnosis_lines,
}
# For each command, its formats.
FORMATS: dict[str, dict[str, Callable[[Any], Iterable[str]]]] = {
    "why": _DIAGNOSES,
    "check": {
        "text": check_text.lines,
        "json": json_output.check_lines,
        "github": github.check_lines,
        "sarif": sarif.lines,
        "markdown": markdown.check_lines,
        "summary": summary.lines,
    },
    "explain": _DIAGNOSES,
    "diff": {"text": diff_text.lines, "json": json_output.diagnosis_lines},
    "baseline": {"text": terminal.document_lines},
    "mocks": {"json": json_output.check_lines},
    "policy": {"text": terminal.document_lines},
}

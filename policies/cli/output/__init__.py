"""The formats. Each turns a report into lines, and decides nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from . import check_text, diagnosis_text, diff_text, github, json_output, markdown, sarif, summary, terminal

_DIAGNOSES: dict[str, Callable[[Any], Iterable[str]]] = {
    "text": diagnosis_text.render,
    "json": json_output.render_diagnoses,
    "github": github.render_diagnoses,
    "markdown": markdown.render_diagnoses,
}
# For each command, its formats.
FORMATS: dict[str, dict[str, Callable[[Any], Iterable[str]]]] = {
    "why": _DIAGNOSES,
    "check": {
        "text": check_text.render,
        "json": json_output.render_check,
        "github": github.render_check,
        "sarif": sarif.render,
        "markdown": markdown.render_check,
        "summary": summary.render,
    },
    "explain": _DIAGNOSES,
    "diff": {"text": diff_text.render, "json": json_output.render_diagnoses},
    "baseline": {"text": terminal.render_document},
    "mocks": {"json": json_output.render_check},
    "policy": {"text": terminal.render_document},
}

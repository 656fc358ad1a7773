"""The formats. Each turns a report into lines, and decides nothing."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

_Format = Callable[[Any], Iterable[str]]


def _import_on_use(module: str, function: str) -> _Format:
    """Stands for a function of this package, so that a run imports only the formats that it prints."""
    return lambda report: getattr(import_module(f".{module}", __package__), function)(report)


_DIAGNOSES: dict[str, _Format] = {
    "text": _import_on_use("diagnosis_text", "render"),
    "json": _import_on_use("json_output", "render_diagnoses"),
    "github": _import_on_use("github", "render_diagnoses"),
    "markdown": _import_on_use("markdown", "render_diagnoses"),
}
# For each command, its formats.
FORMATS: dict[str, dict[str, _Format]] = {
    "why": _DIAGNOSES,
    "check": {
        "text": _import_on_use("check_text", "render"),
        "json": _import_on_use("json_output", "render_check"),
        "github": _import_on_use("github", "render_check"),
        "sarif": _import_on_use("sarif", "render"),
        "markdown": _import_on_use("markdown", "render_check"),
        "summary": _import_on_use("summary", "render"),
    },
    "explain": _DIAGNOSES,
    "diff": {"text": _import_on_use("diff_text", "render"), "json": _import_on_use("json_output", "render_diagnoses")},
    "baseline": {"text": _import_on_use("terminal", "render_document")},
    "mocks": {"json": _import_on_use("json_output", "render_check")},
    "policy": {"text": _import_on_use("terminal", "render_document")},
}

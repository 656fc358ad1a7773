"""The formats. Each turns a report into lines, and decides nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from . import check_text, explain_text, github, json_output

Formatter = Callable[[Any], Iterable[str]]

FORMATS: dict[str, dict[str, Formatter]] = {
    "check": {"text": check_text.lines, "json": json_output.check_lines, "github": github.check_lines},
    "explain": {"text": explain_text.lines, "json": json_output.explain_lines},
    "diff": {"text": explain_text.lines, "json": json_output.explain_lines},
}

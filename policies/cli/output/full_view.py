"""`--full`: prints a whole definition, indented, with its differences marked."""

from collections.abc import Iterator

from ...diagnosis.result import Change
from .terminal import paint

_STYLES = {"+": "green", "-": "red", "~": "yellow", "?": "yellow", ".": "dim"}


def full_view(change: Change, *, show_values: bool) -> Iterator[str]:
    hint = "" if show_values else "   --show-values prints the strings"
    yield paint(f"  - stored   + sent   ~ reordered   . forgiven   ? pending{hint}", "dim")
    for mark, depth, text in change.definition:
        line = f"  {mark} {'  ' * depth}{text}"
        yield paint(line, _STYLES[mark]) if mark in _STYLES else line

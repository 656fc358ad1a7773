"""`--full`: the whole definition, indented, with the differences marked."""

import json
from collections.abc import Iterator
from typing import Any

from ..ecs.shapes import NETWORK_MODES, shape_at
from ..ecs.sizes import UNITS
from ..model import printable
from ..model.text import printable_name
from ..model.values import is_readable
from ..provider.compare_inputs import REPLACING_INPUTS, canonical_input
from ..provider.difference import LISTS, OBJECTS, Named, NamedPath, members, pairs
from .explanation import Explanation
from .terminal import paint

_STYLES = {"+": "green", "-": "red", "~": "yellow", ".": "dim"}


def full_view(explanation: Explanation, *, show_values: bool) -> Iterator[str]:
    view = _View(explanation, show_values)
    hint = "" if show_values else "   --show-values prints the strings"
    yield paint(f"  - stored   + sent   ~ reordered   . forgiven{hint}", "dim")
    for name in REPLACING_INPUTS:
        old, new = (task[name].value for task in (explanation.old, explanation.new))
        old, new = (canonical_input(name, value) if is_readable(value) else None for value in (old, new))
        yield from view.lines(f'"{name}": ', old, new, (name,), 0)
    containers = (task.definition.containers for task in (explanation.old, explanation.new))
    yield from view.lines('"containerDefinitions": ', next(containers), next(containers), (), 0)


class _View:
    def __init__(self, explanation: Explanation, show_values: bool) -> None:
        self._counted = {cause.difference.path: cause.difference for cause in explanation.causes}
        self._above_counted = {path[:length] for path in self._counted for length in range(len(path))}
        self._show_values = show_values

    def lines(self, label: str, old: Any, new: Any, path: NamedPath, depth: int, mark: str = " ") -> Iterator[str]:
        difference = self._counted.get(path) if mark == " " else None
        if difference and not difference.reordered:
            yield from self.lines(label, old, old, path, depth, "-")
            yield from self.lines(label, new, new, path, depth, "+")
            return
        value = old if new is None else new
        if value is None:
            return
        is_nested = isinstance(value, (*OBJECTS, *LISTS))
        if old != new and path not in self._above_counted and not (difference or (is_nested and old and new)):
            mark = "."
        if not is_nested:
            yield _line(mark, depth, label + self._scalar(value, path))
            return
        opening, closing = "[]" if isinstance(value, LISTS) else "{}"
        children = list(pairs(members(old, path), members(new, path)))
        yield _line("~" if difference else mark, depth, label + opening + closing * (not children))
        for step, before, after in children:
            key = f'"{printable_name(step)}": ' if isinstance(step, str) else ""
            yield from self.lines(key, before, after, (*path, step), depth + 1, mark)
        if children:
            yield _line(mark, depth, closing)

    def _scalar(self, value: Any, path: NamedPath) -> str:
        if self._show_values or not isinstance(value, str) or _is_number_or_word(value, path):
            return printable(json.dumps(value, ensure_ascii=False), 2000)
        is_name = len(path) > 1 and path[-1] == "name" and isinstance(path[-2], Named)
        return f'"{printable_name(value)}"' if is_name else '"..."'


def _is_number_or_word(value: str, path: NamedPath) -> bool:
    """A field's own number or enum word is no secret."""
    if isinstance(path[0], Named):
        return value in shape_at(tuple(0 if isinstance(step, Named) else step for step in path)).words
    return value in NETWORK_MODES if path == ("networkMode",) else path[0] in UNITS and value.isdecimal()


def _line(mark: str, depth: int, text: str) -> str:
    line = f"  {mark} {'  ' * depth}{text}"
    return paint(line, _STYLES[mark]) if mark in _STYLES else line

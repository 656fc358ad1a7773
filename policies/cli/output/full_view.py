"""`--full`: the whole definition, indented, with the differences marked."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from ...compare.difference import Difference, lined_up, pairs
from ...compare.inputs import TASK_INPUTS
from ...diagnosis.result import Change
from ...ecs.shapes import NETWORK_MODES, shape_at
from ...ecs.task_fields import UNITS
from ...jsontext import LISTS, OBJECTS
from ...jsontext.placeholders import PLACEHOLDER, Pending
from ...model import Named, NamedAddress, printable
from ...model.opaque import is_readable
from ...model.secrecy import veiled
from ...model.text import printable_name
from .terminal import paint

_STYLES = {"+": "green", "-": "red", "~": "yellow", "?": "yellow", ".": "dim"}


def full_view(change: Change, is_secret: Callable[[Any], bool], *, show_values: bool) -> Iterator[str]:
    view, tasks = _View(change, is_secret, show_values), (change.step.old or change.resource, change.resource)
    hint = "" if show_values else "   --show-values prints the strings"
    yield paint(f"  - stored   + sent   ~ reordered   . forgiven   ? pending{hint}", "dim")
    for name in TASK_INPUTS.replacing:
        old, new = (task[name].value for task in tasks)
        old, new = (TASK_INPUTS.canonical(name, value) if is_readable(value) else None for value in (old, new))
        yield from view.lines(f'"{name}": ', old, new, (name,), 0)
    yield from view.lines('"containerDefinitions": ', tasks[0].decoded.sent, tasks[1].decoded.sent, (), 0)


class _View:
    def __init__(self, change: Change, is_secret: Callable[[Any], bool], show_values: bool) -> None:
        self._counted = {cause.fact.difference.address: cause.fact.difference for cause in change.differences}
        self._above_counted = {address[:length] for address in self._counted for length in range(len(address))}
        self._harmless_orders = {each.address for each in change.forgiven if each.reordered}
        self._show_values = show_values
        self._task, self._is_secret = change.resource, is_secret

    def lines(
        self, label: str, old: Any, new: Any, address: NamedAddress, depth: int, mark: str = " ", masked: bool = False
    ) -> Iterator[str]:
        difference = self._counted.get(address) if mark == " " else None
        if difference and not difference.reordered:
            masked = self._is_secret([old, new])  # the other side is its old or its new value
            yield from self.lines(label, old, old, address, depth, "-", masked)
            yield from self.lines(label, new, new, address, depth, "+", masked)
            return
        value = old if new is None else new
        if value is None:
            return
        is_nested = isinstance(value, (*OBJECTS, *LISTS))
        if old != new and address not in self._above_counted and not (difference or (is_nested and old and new)):
            mark = "."
        if isinstance(value, Pending):
            yield _line(mark if mark in "+-" else "?", depth, label + PLACEHOLDER)
            return
        if not is_nested:
            yield _line(mark, depth, label + self._scalar(value, address, masked))
            return
        opening, closing = "[]" if isinstance(value, LISTS) else "{}"
        children = list(pairs(*lined_up(old, new, address)))
        if address in self._harmless_orders and mark == " ":
            yield _line(".", depth, f"{label}{opening}   in another order")
        else:
            yield _line("~" if difference else mark, depth, label + (opening if children else opening + closing))
        for step, before, after in children:
            shown = veiled((*address, step), self._task.secrets)[-1]
            key = f'"{printable_name(shown)}": ' if isinstance(shown, str) else ""
            yield from self.lines(key, before, after, (*address, step), depth + 1, mark, masked)
        if children:
            yield _line(mark, depth, closing)

    def _scalar(self, value: Any, address: NamedAddress, masked: bool) -> str:
        is_wanted = self._show_values or not isinstance(value, str) or _is_number_or_word(value, address)
        masked = masked or self._task.holds_secret(Difference(address, None, None).input)
        if is_wanted and not (masked or self._is_secret(value)):
            return printable(json.dumps(value, ensure_ascii=False), 2000)
        entry = veiled(address, self._task.secrets)[-2] if address[1:] and address[-1] == "name" else None
        return f'"{printable_name(entry.name)}"' if isinstance(entry, Named) else '"..."'


def _is_number_or_word(value: str, address: NamedAddress) -> bool:
    """A field's own number or enum word is no secret."""
    if isinstance(address[0], Named):
        return value in shape_at(tuple(0 if isinstance(step, Named) else step for step in address)).words
    return value in NETWORK_MODES if address == ("networkMode",) else address[0] in UNITS and value.isdecimal()


def _line(mark: str, depth: int, text: str) -> str:
    line = f"  {mark} {'  ' * depth}{text}"
    return paint(line, _STYLES[mark]) if mark in _STYLES else line

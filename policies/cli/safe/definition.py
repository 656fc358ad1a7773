"""`--full`: turns a whole definition into lines that are safe to print, each with a mark for how it differs."""

import json
from collections.abc import Iterator
from typing import Any

from ...compare.difference import Difference, lined_up, pairs
from ...compare.inputs import TASK_INPUTS
from ...diagnosis.result import Change, DefinitionLine
from ...ecs.shapes import NETWORK_MODES, shape_at
from ...ecs.task_fields import UNITS
from ...jsontext import LISTS, OBJECTS
from ...jsontext.placeholders import PLACEHOLDER, Pending
from ...model import Named, NamedAddress, printable
from ...model.addresses import steps_of_the_user
from ...model.known_secrets import KnownSecrets
from ...model.opaque import is_readable
from ...model.quoting import make_safe, quoted_name
from ...model.secrecy import SECRET_NAME, veiled


def show_definition(change: Change, secrets: KnownSecrets, *, show_values: bool) -> list[DefinitionLine]:
    """Lays out the task's containers and the inputs that replace it, comparing what is stored with what is sent."""
    view = _View(change, secrets, show_values)
    stored, sent = change.step.old or change.resource, change.resource
    lines: list[DefinitionLine] = []
    for name in TASK_INPUTS.replacing:
        values = (task[name].value for task in (stored, sent))
        old, new = (TASK_INPUTS.canonical(name, value) if is_readable(value) else None for value in values)
        lines += view.lines(f'"{name}": ', old, new, (name,), 0)
    lines += view.lines('"containerDefinitions": ', stored.decoded.sent, sent.decoded.sent, (), 0)
    return lines


class _View:
    """Walks the old and the new definition together.

    A line's mark is `-` for stored, `+` for sent, `~` for reordered, `.` for forgiven, `?` for pending, or a space.
    """

    def __init__(self, change: Change, secrets: KnownSecrets, show_values: bool) -> None:
        self._counted = {cause.fact.difference.address: cause.fact.difference for cause in change.differences}
        self._above_counted = {address[:length] for address in self._counted for length in range(len(address))}
        self._harmless_orders = {each.address for each in change.forgiven if each.reordered}
        self._show_values = show_values
        self._task = change.resource
        self._secrets = secrets

    def lines(
        self, label: str, old: Any, new: Any, address: NamedAddress, depth: int, mark: str = " ", masked: bool = False
    ) -> Iterator[DefinitionLine]:
        """Lays out one value. `mark` and `masked` are passed down from the value that holds it."""
        difference = self._counted.get(address) if mark == " " else None
        if difference and not difference.reordered:
            masked = self._secrets.may_stand_in([old, new])  # the other side is its old or its new value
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
            yield DefinitionLine(mark if mark in "+-" else "?", depth, label + PLACEHOLDER)
            return
        if not is_nested:
            yield DefinitionLine(mark, depth, label + self._scalar(value, address, masked))
            return
        opening, closing = "[]" if isinstance(value, LISTS) else "{}"
        children = list(pairs(*lined_up(old, new, address)))
        if address in self._harmless_orders and mark == " ":
            yield DefinitionLine(".", depth, f"{label}{opening}   in another order")
        else:
            yield DefinitionLine(
                "~" if difference else mark, depth, label + (opening if children else opening + closing)
            )
        for step, before, after in children:
            below = (*address, step)
            key = f'"{self._name(below)}": ' if isinstance(step, str) else ""
            yield from self.lines(key, before, after, below, depth + 1, mark, masked)
        if children:
            yield DefinitionLine(mark, depth, closing)

    def _name(self, address: NamedAddress) -> str:
        """Returns the key or the entry's name in which `address` ends, safe to print."""
        step = veiled(address, self._task.secrets)[-1]
        name = step.name if isinstance(step, Named) else str(step)
        is_the_users = len(address) - 1 in steps_of_the_user(address) and name != SECRET_NAME
        return make_safe(quoted_name(name), self._secrets) if is_the_users else name

    def _scalar(self, value: Any, address: NamedAddress, masked: bool) -> str:
        """Prints a string, a number or a boolean. One that is secret, or was not asked for, becomes `"..."`."""
        is_wanted = self._show_values or not isinstance(value, str) or _is_number_or_word(value, address)
        masked = masked or self._task.holds_secret(Difference(address, None, None).input)
        if is_wanted and not (masked or self._secrets.may_stand_in(value)):
            return printable(json.dumps(value, ensure_ascii=False), 2000)
        is_a_name = len(address) > 1 and address[-1] == "name" and isinstance(address[-2], Named)
        return f'"{self._name(address[:-1])}"' if is_a_name else '"..."'


def _is_number_or_word(value: str, address: NamedAddress) -> bool:
    """Whether a string is a field's own number or enum word, which is shown without `--show-values`."""
    if isinstance(address[0], Named):
        return value in shape_at(tuple(0 if isinstance(step, Named) else step for step in address)).words
    return value in NETWORK_MODES if address == ("networkMode",) else address[0] in UNITS and value.isdecimal()

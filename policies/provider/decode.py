"""Turns parsed JSON into what the provider sends, as Go's encoding/json does with the AWS SDK's structs.

Go decodes every occurrence of a repeated key into the same variable. So each method takes `writes`: all the
values that the text gives for one address, in order. There is nearly always just one.
"""

import re
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from ..ecs.shapes import Address, Shape
from ..jsontext.placeholders import Pending, Placeholders
from .versions import DROPS_EMPTY_ENTRIES, USES_SDK_V2, Version, fields_too_new_for

_PYTHON_TYPES = {"object": tuple, "map": tuple, "array": list, "string": str, "integer": int, "boolean": bool}
# In SDK v2 these are not pointers: a null leaves them as they are, and the required ones are sent even as 0.
_ALWAYS_SENT_INTEGERS = frozenset({"softLimit", "hardLimit", "size"})
_PLAIN_INTEGERS = _ALWAYS_SENT_INTEGERS | {"cpu"}
_ZERO_VALUES = {"object": (), "string": "", "integer": 0}
_COMMANDS = {"command", "entryPoint"}
_FREE_MAPS = {"dockerLabels", "options"}
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Mistyped:
    """Stands in for a value that the provider cannot decode. An `int` is one that is too large."""

    found: type


@dataclass(frozen=True)
class DroppedKey:
    parent: Address
    key: str
    newer_field: str | None = None  # the field that it names, if only a newer provider knows that


class Decoder:
    """Decodes one text, and notes what the provider drops or respells on the way.

    Fields get their proper names. A list entry that is not sent leaves a None, so indexes stay as written.
    """

    def __init__(self, version: Version | None, placeholders: Placeholders | None) -> None:
        self.spellings: dict[Address, str] = {}
        self.dropped: list[DroppedKey] = []
        self.repeated: list[Address] = []
        self.unsent: dict[Address, list[int]] = {}  # for each list, the indexes of the entries that are not sent
        self.pending: dict[Address, Pending] = {}  # each value with a placeholder, and each object with one in a key
        self.open: set[Address] = set()  # those objects. Such a key may be any field that they lack
        self._placeholders = placeholders
        self._sdk_v2 = version in USES_SDK_V2
        self._drops_empty_entries = version in DROPS_EMPTY_ENTRIES
        self._too_new = fields_too_new_for(version)
        self._integer_limit = 2**31 if self._sdk_v2 else 2**63

    def value(self, shape: Shape, writes: list[Any], address: Address, *, pointer: bool = True) -> Any:
        """Decodes the value at one address. `pointer` says whether Go holds it in a pointer, which a null resets."""
        if self._placeholders and (pending := _pending(shape, writes, _pattern_at(address, shape, self._placeholders))):
            return self.pending.setdefault(address, pending)
        expected = _PYTHON_TYPES[shape.kind]
        kept: list[Any] = []
        for write in writes:
            if write is None:
                if pointer:
                    kept = []
            elif type(write) is not expected or (expected is int and not self._fits(write)):
                return Mistyped(type(write))
            else:
                kept.append(write)
        if not kept:
            return None
        if shape.kind == "object":
            return self._object(shape, kept, address)
        if shape.kind == "array":
            return self._array(shape.child(0), kept, address)
        if shape.kind == "map":
            return self._map(shape.child(0), kept, address)
        return _valid_unicode(kept[-1]) if expected is str else kept[-1]

    def _pending_key(self, key: str, address: Address) -> Pending | None:
        pending = Pending.detect(_valid_unicode(key), self._placeholders.usual) if self._placeholders else None
        if pending:
            self.open.add(address)
            self.pending.setdefault(address, pending)
        return pending

    def _fits(self, number: Any) -> bool:
        return bool(-self._integer_limit <= number < self._integer_limit)

    def _object(self, shape: Shape, writes: list[Any], address: Address) -> MappingProxyType[str, Any]:
        fields: dict[str, Any] = {}
        for name, values in self._writes_by_field(shape, writes, address).items():
            if isinstance(name, Pending):
                fields[name] = name
                continue
            member = shape.fields[name]
            plain = self._sdk_v2 and (bool(member.words) or name in _PLAIN_INTEGERS)
            value = self.value(member, values, (*address, name), pointer=not plain)
            if value is not None and not (plain and value == ""):
                fields[name] = value
        if self._sdk_v2 and not _ALWAYS_SENT_INTEGERS.isdisjoint(shape.fields):
            fields |= {name: 0 for name in shape.fields if name in _ALWAYS_SENT_INTEGERS and name not in fields}
        return MappingProxyType(fields)

    def _writes_by_field(self, shape: Shape, writes: list[Any], address: Address) -> dict[str, list[Any]]:
        by_field: dict[str, list[Any]] = {}
        for pairs in writes:
            for key, value in pairs:
                # Go folds the long s and the Kelvin sign too; `lower` covers only the second.
                name = key if key in shape.fields else shape.by_lower_case.get(key.lower().replace("\u017f", "s"))
                if name is None and (pending := self._pending_key(key, address)):
                    by_field[pending] = []
                    continue
                if name is None or name in self._too_new:
                    if value is not None:
                        self.dropped.append(DroppedKey(address, key, name))
                    continue
                place = (*address, name)
                if name in by_field:
                    self.repeated.append(place)
                if name != key or name in by_field:
                    self.spellings[place] = key
                by_field.setdefault(name, []).append(value)
        return by_field

    def _array(self, item: Shape, writes: list[Any], address: Address) -> tuple[Any, ...]:
        if len(writes) > 1:  # an empty list discards what came before it
            writes = writes[max((index + 1 for index, write in enumerate(writes[:-1]) if not write), default=0) :]
        by_index: list[list[Any]] = [[] for _ in writes[-1]]
        for write in writes:
            for values, value in zip(by_index, write, strict=False):
                values.append(value)
        drops_empty = self._drops_empty_entries and item.kind == "object" and len(address) == 2
        entries = []
        for index, values in enumerate(by_index):
            entry = self.value(item, values, (*address, index), pointer=not self._sdk_v2)
            if entry is None and not drops_empty:
                entry = self._null_entry(item, (*address, index), alone=len(by_index) == 1)
            if entry is None or (drops_empty and _is_zero(entry)):
                entry = None
                self.unsent.setdefault(address, []).append(index)
            entries.append(entry)
        return tuple(entries)

    def _map(self, item: Shape, writes: list[Any], address: Address) -> MappingProxyType[str, Any]:
        entries: dict[str, Any] = {}
        for pairs in writes:
            for written, value in pairs:
                key = self._pending_key(written, address) or _valid_unicode(written)
                if key in entries and not isinstance(key, Pending):
                    self.repeated.append((*address, key))
                if not isinstance(entries.get(key), Mistyped):
                    entry = self.value(item, [value], (*address, key))
                    entries[key] = self._null_entry(item, (*address, key), alone=False) if entry is None else entry
        return MappingProxyType(entries)

    def _null_entry(self, item: Shape, address: Address, *, alone: bool) -> Any:
        is_container = len(address) == 1
        if self._sdk_v2 and not is_container:
            return self.value(item, [_ZERO_VALUES[item.kind]], address)
        # SDK v1 skips the null but not its comma or key, so it crashes or sends malformed JSON.
        return None if alone and not is_container else Mistyped(type(None))


def _pattern_at(address: Address, shape: Shape, placeholders: Placeholders) -> re.Pattern[str]:
    if shape.kind != "string":
        return placeholders.usual
    if address[-2] in _COMMANDS:
        return placeholders.in_commands
    is_variable = address[1] == "environment" and address[-1] == "value"
    return placeholders.in_free_text if is_variable or address[-2] in _FREE_MAPS else placeholders.usual


def _pending(shape: Shape, writes: list[Any], placeholder: re.Pattern[str]) -> Pending | None:
    """Returns the first write whose placeholder leaves this value open.

    A string with text beside its placeholder stays a string however it is filled in, so it counts only where one
    belongs.
    """
    for write in writes:
        pending = Pending.detect(_valid_unicode(write), placeholder) if type(write) is str else None
        if pending and (shape.kind == "string" or not any(pending.around)):
            return pending
    return None


def _is_zero(entry: Any) -> bool:
    return isinstance(entry, MappingProxyType) and all(
        name in _PLAIN_INTEGERS and value == 0 for name, value in entry.items()
    )


def _valid_unicode(text: str) -> str:
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)

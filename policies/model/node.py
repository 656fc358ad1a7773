"""A value together with its place, which is how rules read resources."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

from ..ecs.shapes import Address
from ..jsontext import LISTS, OBJECTS, Pointer
from ..jsontext.placeholders import Pending
from ..jsontext.spans import REMOVE
from ..provider.definition import Containers
from .addresses import Named, NamedAddress, matches_by_name, name_of_entry
from .finding import Edit, Finding
from .opaque import Opaque
from .quoting import quoted_name, quoted_path
from .secrecy import veiled_in_containers, veiled_name

_VARIABLE_LISTS = ("environment", "secrets")


class Node:
    """One value of a resource's inputs or containers. As a string, it is its path and never its value.

    Reading never raises. An unknown or invalid value is neither `absent` nor `known`, so rules pass over it.
    """

    __slots__ = ("_entries", "_lists", "_root", "address", "value")

    def __init__(self, value: Any, address: Address, root: Containers | Mapping[str, Any]) -> None:
        if type(value) is Pending:
            value = Opaque.UNKNOWN
        elif type(root) is Containers and root.faulty and address in root.faulty:
            value = Opaque.INVALID
        self.value: Any = value
        self.address = address
        self._root = root
        # Several rules walk the same lists, so their entries are made only once.
        self._lists: dict[str, Node] | None = None
        self._entries: list[Node] | None = None

    def __getitem__(self, key: str) -> Node:
        value = self.value
        if type(value) in OBJECTS:
            value = value.get(key)
            if value is None and type(self._root) is Containers and self._root.open and self.address in self._root.open:
                value = Opaque.UNKNOWN
        elif value is not None and type(value) is not Opaque:
            value = Opaque.INVALID
        if type(value) not in LISTS:
            return Node(value, (*self.address, key), self._root)
        if self._lists is None:
            self._lists = {}
        return self._lists.setdefault(key, Node(value, (*self.address, key), self._root))

    def __iter__(self) -> Iterator[Node]:
        """The entries of a list that the provider sends."""
        if self._entries is None:
            entries = enumerate(self.value) if type(self.value) in LISTS else ()
            self._entries = [
                Node(each, (*self.address, index), self._root) for index, each in entries if each is not None
            ]
        return iter(self._entries)

    @property
    def absent(self) -> bool:
        return self.value is None

    @property
    def known(self) -> bool:
        return self.value is not None and type(self.value) is not Opaque

    @property
    def unknown(self) -> bool:
        """Whether the value is not known until `pulumi up`, or until a template is filled in."""
        return self.value is Opaque.UNKNOWN

    @property
    def given(self) -> bool:
        """Whether there is a valid value, known or not."""
        return self.known or self.unknown

    @property
    def is_set(self) -> bool:
        """Whether the value is known, and neither empty, zero nor false."""
        return bool(self.value) and self.known

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def as_name(self) -> str | None:
        """The text of a `name`, as far as a message may hold it."""
        is_secret = isinstance(self._root, Containers) and self._root.is_secret
        return veiled_name(self.text) if self.text and is_secret else self.text

    @property
    def number(self) -> int | None:
        """The value, if it is a whole number. The engine sends every number as a float."""
        if type(self.value) is float and self.value.is_integer():
            return int(self.value)
        return self.value if type(self.value) is int else None

    def __str__(self) -> str:
        if isinstance(self._root, Containers) and len(self.address) < 2:
            return "the container" if self.address else "containerDefinitions"
        name = None
        if isinstance(self._root, Containers) and self.address[1] in _VARIABLE_LISTS and len(self.address) > 2:
            entry = Node(reduce(child_of, self.address[:3], self._root.sent), self.address[:3], self._root)
            name = entry["name"].as_name if self.address[3:] in ((), ("value",), ("valueFrom",)) else None
        return f"{self._path} ({quoted_name(name)})" if name else self._path

    def set(self, value: object, *, safe: bool) -> list[Edit]:
        """The edit that writes `value` here, or none if a repeated key leaves it unclear where that is."""
        if not isinstance(self._root, Containers):
            raise NotImplementedError(f"`{self}` cannot be edited: only the text of containerDefinitions can")
        if self._root.passes_repeated_key(self.address):
            return []
        return [Edit(self._pointer, value, safe)]

    def remove(self, *, safe: bool) -> list[Edit]:
        return self.set(REMOVE, safe=safe)

    def finding(
        self, problem: str, consequence: str, fix: str, edits: Iterable[Edit] = (), explains: Iterable[Node] = ()
    ) -> Finding:
        """Makes a finding at this place. `explains` are the places where it predicts a difference."""
        return Finding(
            input="containerDefinitions" if isinstance(self._root, Containers) else str(self.address[0]),
            container=self.container_name,
            path=self._path,
            place=self.named_address,
            problem=problem,
            consequence=consequence,
            fix=fix,
            edits=tuple(edits),
            explains=tuple(node.named_address for node in explains),
            pointer=self._pointer,
        )

    @property
    def named_address(self) -> NamedAddress:
        """The address by which the comparison knows this place. Repeats of one name are not told apart."""
        root = self._root
        value, unsent = (root.sent, root.unsent) if isinstance(root, Containers) else (root, {})
        named: NamedAddress = ()
        for depth, step in enumerate(self.address):
            value = child_of(value, step)
            if isinstance(step, str):
                named += (step,)
            elif matches_by_name(named):
                named += (Named(name_of_entry(value)),)
            else:
                named += (step - bisect_left(unsent.get(self.address[:depth], ()), step),)
        return named

    @property
    def _pointer(self) -> Pointer:
        return self._root.pointer(self.address) if isinstance(self._root, Containers) else self.address

    @property
    def _path(self) -> str:
        is_secret = isinstance(self._root, Containers) and self._root.is_secret
        return quoted_path(veiled_in_containers(self._pointer) if is_secret else self._pointer)

    @property
    def container_name(self) -> str | None:
        """The name of the container that holds this node, or its index, such as `[1]`, if it has no known name."""
        if not isinstance(self._root, Containers) or not self.address:
            return None
        index = int(self.address[0])
        name = Node(self._root.sent[index], (index,), self._root)["name"].as_name
        return name or f"[{index}]"


def child_of(value: Any, step: str | int) -> Any:
    """A field of an object or an entry of a list. None if there is no such thing."""
    if isinstance(step, int):
        return value[step] if isinstance(value, LISTS) and step < len(value) else None
    return value.get(step) if isinstance(value, OBJECTS) else None

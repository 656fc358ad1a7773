"""Finds the strings in a resource that pass a test."""

from collections.abc import Callable, Iterator

from ..jsontext.values import LISTS, OBJECTS
from ..model import Node


def strings_matching(node: Node, test: Callable[[str], object]) -> Iterator[Node]:
    """Each known string at or below `node` that passes `test`."""
    if node.text is not None:
        if test(node.text):
            yield node
    elif isinstance(node.value, OBJECTS):
        for key in node.value:
            yield from strings_matching(node[key], test)
    elif isinstance(node.value, LISTS):
        for entry in node:
            yield from strings_matching(entry, test)

"""Finds the strings in a resource that match a pattern."""

import re
from collections.abc import Iterator

from ..jsontext.values import LISTS, OBJECTS
from ..model import Node


def strings_matching(node: Node, pattern: re.Pattern[str]) -> Iterator[Node]:
    """Each known string at or below `node` in which `pattern` is found."""
    if node.text is not None:
        if pattern.search(node.text):
            yield node
    elif isinstance(node.value, OBJECTS):
        for key in node.value:
            yield from strings_matching(node[key], pattern)
    elif isinstance(node.value, LISTS):
        for entry in node:
            yield from strings_matching(entry, pattern)

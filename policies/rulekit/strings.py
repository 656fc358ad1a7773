"""Finds strings in a resource, above all those that hold an error text or a placeholder in place of a value."""

import re
from collections.abc import Callable, Iterator

from ..jsontext import LISTS, OBJECTS
from ..jsontext.placeholders import PLACEHOLDER
from ..model import Node

# What the SDKs for Node.js and Python give when an Output is turned into a string.
_OUTPUT_AS_TEXT = (
    "Calling [toString] on an [Output<T>]",
    "Calling [toJSON] on an [Output<T>]",
    "Calling __str__ on an Output[T]",
)
UNRESOLVED = re.compile("|".join(map(re.escape, (*_OUTPUT_AS_TEXT, PLACEHOLDER))))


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

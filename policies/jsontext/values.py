"""The kinds of JSON value, whether they were parsed as usual or frozen."""

from types import MappingProxyType

OBJECTS = (MappingProxyType, dict)
LISTS = (tuple, list)

# A place in a JSON text, with keys exactly as they are written there: (0, "Environment", 3).
Pointer = tuple[str | int, ...]

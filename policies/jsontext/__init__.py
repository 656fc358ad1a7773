"""JSON as text and as values: syntax hints, spans, splicing and placeholders. It knows nothing of ECS."""

from types import MappingProxyType

OBJECTS = (MappingProxyType, dict)
LISTS = (tuple, list)

# A place in a JSON text, with keys exactly as they are written there: (0, "Environment", 3).
Pointer = tuple[str | int, ...]

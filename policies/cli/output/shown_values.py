"""The values of a difference, for `--show-values`."""

from typing import Any

from ...compare.difference import Difference
from ...jsontext import LISTS, OBJECTS
from ...model import Opaque


def old_and_new(difference: Difference) -> dict[str, Any]:
    if difference.reordered:
        sides = {"old": difference.old, "new": difference.new}
        return {side: [entry.get("name") for entry in value if entry] for side, value in sides.items()}
    return {"old": _plain(difference.old), "new": _plain(difference.new)}


def _plain(value: Any) -> Any:
    if isinstance(value, Opaque):
        return f"[{value.value}]"
    if isinstance(value, LISTS):
        return [_plain(entry) for entry in value if entry is not None]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, OBJECTS) else value

"""Text that stands in for a value that is not known yet."""

import re
from typing import Any

# What the helpers for programs put in place of an unknown string, in a preview only.
PLACEHOLDER = "(known after up)"

Placeholders = re.Pattern[str]
IN_PREVIEWS: Placeholders = re.compile(re.escape(PLACEHOLDER))


class Pending(str):
    """A string that holds a placeholder. It may turn out to be any value, of any type."""

    __slots__ = ()


def mark_pending(value: Any, placeholders: Placeholders) -> Any:
    """A copy of parsed JSON, in which each string that holds a placeholder is `Pending`."""
    if isinstance(value, str):
        return Pending(value) if placeholders.search(value) else value
    if isinstance(value, list):
        return [mark_pending(item, placeholders) for item in value]
    if isinstance(value, dict):
        return {key: mark_pending(item, placeholders) for key, item in value.items()}
    return value

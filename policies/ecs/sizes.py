"""A task's `cpu` and `memory`, in the spellings that ECS accepts."""

import re
from dataclasses import dataclass

UNITS = {"cpu": "vCPU", "memory": "GB"}
_SIZE = re.compile(r"\s*(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*([a-z]*)\s*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Size:
    amount: int  # CPU units or MiB
    has_unit: bool


def read_size(field: str, value: object) -> Size | None:
    """`field` is "cpu" or "memory". None if `value` is no size."""
    match = _SIZE.fullmatch(str(value)) if isinstance(value, (str, int, float)) else None
    if not match:
        return None
    number, unit = float(match[1]), match[2].lower()
    if not unit:
        return Size(int(number), has_unit=False)
    return Size(round(number * 1024), has_unit=True) if unit == UNITS[field].lower() else None

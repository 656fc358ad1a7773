"""Reads a task's `cpu`, `memory`, revision and port ranges, in the spellings that ECS accepts."""

import re
from dataclasses import dataclass
from typing import NamedTuple

UNITS = {"cpu": "vCPU", "memory": "GB"}
_SIZE = re.compile(r"\s*(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*([a-z]*)\s*", re.IGNORECASE | re.ASCII)
_PORT_RANGE = re.compile(r"(\d{1,5})-(\d{1,5})", re.ASCII)
_REFERENCE = re.compile(r"([^:]+):(\d{1,10})", re.ASCII)


@dataclass(frozen=True)
class Size:
    amount: int  # CPU units or MiB
    has_unit: bool


def read_size(field: str, value: object) -> Size | None:
    """Reads a value of `field`, which is "cpu" or "memory". Returns None if it is no size."""
    match = _SIZE.fullmatch(str(value)) if isinstance(value, (str, int, float)) else None
    if not match:
        return None
    number, unit = float(match[1]), match[2].lower()
    if not unit:
        return Size(int(number), has_unit=False)
    return Size(round(number * 1024), has_unit=True) if unit == UNITS[field].lower() else None


class Revision(NamedTuple):
    """One revision of a task definition, as `family:7` or a full ARN names it."""

    family: str
    number: int


def read_revision(reference: object) -> Revision | None:
    match = _REFERENCE.fullmatch(reference.rpartition("/")[2]) if isinstance(reference, str) else None
    return Revision(match[1], int(match[2])) if match else None


def read_port_range(text: str | None) -> tuple[int, int] | None:
    match = _PORT_RANGE.fullmatch(text or "")
    return (int(match[1]), int(match[2])) if match else None

"""A reference to one revision of a task definition: `family:7`, or a full ARN."""

import re
from typing import NamedTuple

_REFERENCE = re.compile(r"([^:]+):(\d{1,10})", re.ASCII)


class Revision(NamedTuple):
    family: str
    number: int


def read_revision(reference: object) -> Revision | None:
    match = _REFERENCE.fullmatch(reference.rpartition("/")[2]) if isinstance(reference, str) else None
    return Revision(match[1], int(match[2])) if match else None

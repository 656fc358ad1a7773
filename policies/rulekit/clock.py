"""Finds times in text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..jsontext import OBJECTS

_ISO = r"(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d)[:-]?(\d\d)[:-]?(\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:?\d\d)?"
_EPOCH = r"([12]\d{9})(?:\d{3}|\.\d+)?"  # seconds or milliseconds, from 2001 to 2065
# An epoch must stand alone, or every digest would hold one now and then.
_TIME = re.compile(rf"(?<!\d){_ISO}|(?<![\da-fA-F]){_EPOCH}(?![\da-fA-F])", re.ASCII)
_MAY_HOLD_TIME = re.compile(r"\d\d(?:[T ]\d\d|\d{8})", re.ASCII)


def times_in(text: str) -> Iterator[float]:
    """Each time, in epoch seconds. One without a zone is given both as UTC and as local time."""
    for match in _TIME.finditer(text) if _MAY_HOLD_TIME.search(text) else ():
        *fields, zone, epoch = match.groups()
        if epoch:
            yield float(epoch)
            continue
        with suppress(ValueError, OverflowError, OSError):  # no such day
            year, month, day, hour, minute, second = map(int, fields)
            moment = datetime(year, month, day, hour, minute, second)
            yield (moment.replace(tzinfo=timezone.utc) - _offset(zone)).timestamp()
            if zone is None:
                yield moment.timestamp()


def differ_only_in_time(old: object, new: object) -> bool:
    """Whether both are text with a time in it, and the rest is the same. Lists and objects count if all changes do."""
    if isinstance(old, str) and isinstance(new, str):
        return old != new and _TIME.sub("\0", old) == _TIME.sub("\0", new)
    if isinstance(old, OBJECTS) and isinstance(new, OBJECTS) and old.keys() == new.keys():
        old, new = [old[key] for key in new], list(new.values())
    if isinstance(old, (list, tuple)) and isinstance(new, (list, tuple)) and len(old) == len(new):
        changes = [(a, b) for a, b in zip(old, new, strict=True) if a != b]
        return bool(changes) and all(differ_only_in_time(a, b) for a, b in changes)
    return False


def _offset(zone: str | None) -> timedelta:
    if zone in (None, "Z"):
        return timedelta()
    digits = str(zone).replace(":", "")
    size = timedelta(hours=int(digits[1:3]), minutes=int(digits[3:]))
    return -size if digits[0] == "-" else size

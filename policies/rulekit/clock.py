"""Finds times in text, and tells the time of a run from a value that only looks like one."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..jsontext import LISTS, OBJECTS

_ISO = r"(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d)[:-]?(\d\d)[:-]?(\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:?\d\d)?"
_EPOCH = r"([12]\d{9})(?:\d{3}|\.\d+)?"  # seconds or milliseconds, from 2001 to 2065
# An epoch must stand alone, or every digest would hold one now and then.
_TIME = re.compile(rf"(?<!\d){_ISO}|(?<![\da-fA-F]){_EPOCH}(?![\da-fA-F])", re.ASCII)
_MAY_HOLD_TIME = re.compile(r"\d\d(?:[T ]\d\d|\d{8})", re.ASCII)
_MINUTE = re.compile(r"(?<!\d)\d{4}-?\d\d-?\d\d[T _-]?\d\d[:-]?\d\d(?!\d)", re.ASCII)
_DAY = re.compile(r"(?<!\d)\d{4}[.-]?\d\d[.-]?\d\d(?!\d)", re.ASCII)
_WINDOW_SECONDS = 75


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


def holds_time_of(run: float | None, text: str) -> bool:
    return run is not None and any(abs(moment - run) <= _WINDOW_SECONDS for moment in times_in(text))


def is_clock(old: object, new: object, last_run: float | None, this_run: float | None, *, both: bool = False) -> bool:
    """Whether only times changed, and from that of the last run or to that of this one, which by default is now."""
    this_run = this_run or time.time()
    matches = ((holds_time_of(last_run, a), holds_time_of(this_run, b)) for a, b in _changes(old, new, _TIME))
    if any(map(all if both else any, matches)):
        return True
    # A minute is weaker evidence, so both sides must match.
    return any(_is_period_of(last_run, a) and _is_period_of(this_run, b) for a, b in _changes(old, new, _MINUTE))


def is_calendar(old: object, new: object, last_run: float | None, this_run: float | None) -> bool:
    """Whether only the day of the last run became that of this one. A release's tag does that too."""
    this_run = this_run or time.time()
    return any(_is_period_of(last_run, a) and _is_period_of(this_run, b) for a, b in _changes(old, new, _DAY))


def may_hold_a_time(text: str) -> bool:
    """Whether a text holds something in the form of a time, a minute or a day."""
    return any(form.search(text) for form in (_TIME, _MINUTE, _DAY))


def _is_period_of(run: float | None, written: str) -> bool:
    """`written` is a day or a minute, in UTC or in local time."""
    digits = re.sub(r"\D", "", written)
    shifts = range(-_WINDOW_SECONDS, _WINDOW_SECONDS + 1, 25)  # in steps that skip no minute
    moments = [] if run is None else [run + shift for shift in shifts]
    stamps = (time.strftime("%Y%m%d%H%M", zone(each)) for each in moments for zone in (time.gmtime, time.localtime))
    return any(stamp.startswith(digits) for stamp in stamps)


def _changes(old: object, new: object, form: re.Pattern[str]) -> list[tuple[str, str]]:
    """Each old and new text of this form that differ. Empty if anything else differs."""
    if isinstance(old, OBJECTS) and isinstance(new, OBJECTS) and old.keys() == new.keys():
        old, new = [old[key] for key in new], list(new.values())
    if isinstance(old, LISTS) and isinstance(new, LISTS) and len(old) == len(new):
        changes = [_changes(a, b, form) for a, b in zip(old, new, strict=True) if a != b]
        return [pair for each in changes for pair in each] if all(changes) else []
    if not (isinstance(old, str) and isinstance(new, str)) or form.sub("\0", old) != form.sub("\0", new):
        return []
    return [(a[0], b[0]) for a, b in zip(form.finditer(old), form.finditer(new), strict=False) if a[0] != b[0]]


def _offset(zone: str | None) -> timedelta:
    if zone in (None, "Z"):
        return timedelta()
    digits = str(zone).replace(":", "")
    size = timedelta(hours=int(digits[1:3]), minutes=int(digits[3:]))
    return -size if digits[0] == "-" else size

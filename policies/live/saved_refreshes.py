"""Finds what a `pulumi refresh` has saved since the last update. It overwrites what the program last sent."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..readers.states import time_in


class Refresh(NamedTuple):
    start: float  # in whole epoch seconds
    end: float
    deleted_something: bool


def since_the_last_update(history: Iterable[Mapping[str, Any]]) -> list[Refresh]:
    """The newest run comes first. An update leaves each resource as the program has it, so it repairs the loss."""
    refreshes = []
    for run in history:
        if run.get("kind") == "update" and run.get("result") == "succeeded":
            break
        if run.get("kind") == "refresh" and (start := time_in(run.get("startTime"))):
            deleted = (run.get("resourceChanges") or {}).get("delete")
            refreshes.append(Refresh(start, time_in(run.get("endTime")) or time.time(), bool(deleted)))
    return refreshes


def rewritten_by(refreshes: Sequence[Refresh], states: Iterable[Mapping[str, Any]]) -> set[str]:
    modified = {
        each["urn"]: time_in(each.get("modified")) for each in states if each.get("modified") != each.get("created")
    }
    return {urn for urn, at in modified.items() if at and any(each.start <= at <= each.end for each in refreshes)}

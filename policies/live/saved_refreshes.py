"""Finds the states that a saved `pulumi refresh` has rewritten, which hides what the program last sent."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..readers.states import time_in

# Newer CLIs record their version and the names of a run's flags in its `environment`, but not the flags' values.
# See addPulumiCLIMetadataToEnvironment in Pulumi's pkg/cmd/pulumi/metadata/metadata.go.
_RECORDS_FLAGS = "pulumi.version"
_LIMITING_FLAGS = ("pulumi.flag.target", "pulumi.flag.target-replace", "pulumi.flag.exclude")


class Refresh(NamedTuple):
    start: float  # in whole epoch seconds
    end: float
    deleted_something: bool  # that later updates cannot have created again


def find_unrepaired(history: Iterable[Mapping[str, Any]]) -> list[Refresh]:
    """Lists the refreshes since the last update of the whole stack. The history has the newest run first.

    Such an update leaves each resource as the program has it. Any other update repairs only some resources, and
    `find_rewritten` tells those by their later `modified`.
    """
    refreshes = []
    created_since = 0
    for run in history:
        counts = run.get("resourceChanges") or {}
        if run.get("kind") == "update":
            if run.get("result") == "succeeded" and _covers_the_whole_stack(run):
                break
            created_since += counts.get("create", 0)
        elif run.get("kind") == "refresh" and (start := time_in(run.get("startTime"))):
            end = time_in(run.get("endTime")) or time.time()
            refreshes.append(Refresh(start, end, deleted_something=counts.get("delete", 0) > created_since))
    return refreshes


def _covers_the_whole_stack(update: Mapping[str, Any]) -> bool:
    """Whether the history shows that the update had no targets. An older CLI's history cannot show that."""
    environment = update.get("environment") or {}
    return _RECORDS_FLAGS in environment and not any(flag in environment for flag in _LIMITING_FLAGS)


def find_rewritten(refreshes: Sequence[Refresh], states: Iterable[Mapping[str, Any]]) -> set[str]:
    """Gives the URNs of the states that were last modified during one of these refreshes."""
    rewritten = set()
    for state in filter(_was_modified, states):
        modified = time_in(state.get("modified"))
        if modified and any(each.start <= modified <= each.end for each in refreshes):
            rewritten.add(state["urn"])
    return rewritten


def find_perhaps_rewritten(states: Iterable[Mapping[str, Any]]) -> set[str]:
    """Gives the URNs of the states that any refresh may have rewritten. This is for a stack without its history."""
    return {state["urn"] for state in states if _was_modified(state)}


def _was_modified(state: Mapping[str, Any]) -> bool:
    return state.get("modified") != state.get("created")

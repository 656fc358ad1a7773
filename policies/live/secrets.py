"""Puts back, in memory, what a preview masks: the new inputs from its plan, and the old state from an export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ..ecs.shapes import Address
from ..model import TASK_DEFINITION
from ..model.opaque import from_pulumi, is_hidden, secret_places
from ..readers.states import type_in

Json = dict[str, Any]


def unmask(digest: Json, plans: Mapping[str, Json], exported: Mapping[str, Json]) -> Json:
    """Copies a preview, with its secrets in plain text.

    Its refreshes must be matched already. `plans` and `exported` are by URN, and may be empty.
    """
    entries = digest["steps"]
    refreshed = {entry["urn"] for entry in entries if entry["op"] == "refresh"}

    def reveal(entry: Json) -> Json:
        old = entry.get("oldState")
        new = entry.get("newState")
        stored = exported.get((old or entry)["urn"], {})  # under an alias, the old state has another URN
        inputs = stored.get("inputs") or {}
        outputs = stored.get("outputs") or {}
        # An export does not show what a refresh found. A task definition's revision cannot have changed.
        if entry["op"] != "refresh" and entry["urn"] in refreshed and type_in(entry["urn"]) != TASK_DEFINITION:
            outputs = {}
        if old:
            entry = entry | {"oldState": _fill_hidden(_fill_hidden(old, "inputs", inputs), "outputs", outputs)}
        if new and (goal := plans.get(entry["urn"], {}).get("goal")):
            changes = goal.get("inputDiff") or {}
            sent = inputs | (changes.get("adds") or {}) | (changes.get("updates") or {})
            entry = entry | {"newState": _fill_hidden(new, "inputs", sent)}
        return entry

    return digest | {"steps": list(map(reveal, entries))}


def find_secret_places(digest: Json, plans: Mapping[str, Json]) -> dict[str, frozenset[Address]]:
    """Finds, by URN, each place that is secret in the old state or the new.

    The plan's marks count too, in case a later CLI does not mask its preview.
    """
    places: dict[str, set[Address]] = defaultdict(set)
    for entry in digest.get("steps") or ():
        for values in _list_values(entry, plans.get(entry["urn"], {})):
            places[entry["urn"]].update(secret_places(values))
    return {urn: frozenset(each) for urn, each in places.items() if each}


def _list_values(entry: Json, plan: Json) -> Iterator[Json]:
    """Lists every set of inputs and outputs that a step and its plan hold."""
    changes = (plan.get("goal") or {}).get("inputDiff") or {}
    states = (entry.get(side) or {} for side in ("oldState", "newState"))
    parts = (state.get(part) for state in states for part in ("inputs", "outputs"))
    return filter(None, (*parts, plan.get("state"), changes.get("adds"), changes.get("updates")))


def _fill_hidden(state: Json, part: str, plain: Json) -> Json:
    """Replaces each masked value in the state's inputs or outputs with its plain one."""
    values = state.get(part) or {}
    known = {name: plain[name] for name, value in values.items() if name in plain and is_hidden(from_pulumi(value))}
    return state | {part: values | known} if known else state

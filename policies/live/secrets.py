"""Puts back, in memory, what a preview masks: the new inputs from its plan, and the old state from an export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ..ecs.shapes import Address
from ..model import TASK_DEFINITION
from ..model.opaque import from_pulumi, is_hidden, secret_places
from ..readers.states import type_in

Json = dict[str, Any]


def unmasked(digest: Json, plans: Mapping[str, Json], exported: Mapping[str, Json]) -> Json:
    """A copy of a preview whose refreshes are matched. `plans` and `exported` are by URN, and may be empty."""
    entries = digest["steps"]
    refreshed = {entry["urn"] for entry in entries if entry["op"] == "refresh"}

    def revealed(entry: Json) -> Json:
        old, new = entry.get("oldState"), entry.get("newState")
        stored = exported.get((old or entry)["urn"], {})  # under an alias, the old state has another URN
        inputs, outputs = stored.get("inputs") or {}, stored.get("outputs") or {}
        # An export does not show what a refresh found. A task definition's revision cannot have changed.
        if entry["op"] != "refresh" and entry["urn"] in refreshed and type_in(entry["urn"]) != TASK_DEFINITION:
            outputs = {}
        if old:
            entry = entry | {"oldState": _filled(_filled(old, "inputs", inputs), "outputs", outputs)}
        if new and (goal := plans.get(entry["urn"], {}).get("goal")):
            changes = goal.get("inputDiff") or {}
            sent = inputs | (changes.get("adds") or {}) | (changes.get("updates") or {})
            entry = entry | {"newState": _filled(new, "inputs", sent)}
        return entry

    return digest | {"steps": list(map(revealed, entries))}


def secrets_by_urn(digest: Json, plans: Mapping[str, Json]) -> dict[str, frozenset[Address]]:
    """Each place that is secret on either side. The plan marks them too, should a later CLI not mask them."""
    places: dict[str, set[Address]] = defaultdict(set)
    for entry in digest.get("steps") or ():
        for values in _sides(entry, plans.get(entry["urn"], {})):
            places[entry["urn"]].update(secret_places(values))
    return {urn: frozenset(each) for urn, each in places.items() if each}


def _sides(entry: Json, plan: Json) -> Iterator[Json]:
    changes = (plan.get("goal") or {}).get("inputDiff") or {}
    states = (entry.get(side) or {} for side in ("oldState", "newState"))
    parts = (state.get(part) for state in states for part in ("inputs", "outputs"))
    return filter(None, (*parts, plan.get("state"), changes.get("adds"), changes.get("updates")))


def _filled(state: Json, part: str, plain: Json) -> Json:
    values = state.get(part) or {}
    known = {name: plain[name] for name, value in values.items() if name in plain and is_hidden(from_pulumi(value))}
    return state | {part: values | known} if known else state

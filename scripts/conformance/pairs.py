"""Seeded pairs of what a program sends and what ECS answers. They test the provider, and say nothing of ECS."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from policies.ecs.shapes import SCHEMA

Schema = dict[str, Any]

_USUAL = {"environment", "secrets", "portMappings", "healthCheck", "value", "containerPort"}
_WORDS = ["A", "B", "a", "b", "Z_1", "10", "9", "é", "a b", "<&>"]
# The values that ECS fills in, which are the ones that a provider may forgive.
_DEFAULTS = {"essential": True, "cpu": 0, "protocol": "tcp", "hostPort": 80, "interval": 30, "timeout": 5, "retries": 3}
_ZEROS = {"array": [], "object": {}, "string": "", "integer": 0, "boolean": False}


@dataclass(frozen=True)
class Pair:
    sent: str
    stored: list[Any]
    network_mode: str


def generate(seed: int, count: int) -> Iterator[Pair]:
    rng = Random(seed)
    for _ in range(count):
        sent = [_value(rng, SCHEMA["items"]) | {"name": name} for name in rng.sample(_WORDS[:7], rng.randint(1, 3))]
        stored = copy.deepcopy(sent)
        for _ in range(rng.randint(1, 3)):
            _mutate(rng, rng.choice([sent, stored]))
        yield Pair(json.dumps(_respelt(rng, sent, SCHEMA)), stored, rng.choice(["awsvpc", "bridge", "host"]))


def _required(schema: Schema) -> set[str]:
    """Build 6.46.0 refuses a resource requirement without a value, although ECS's model allows one."""
    return {*schema.get("required", ()), *["value"] * ("sharingStrategy" in schema.get("properties", ()))}


def _value(rng: Random, schema: Schema) -> Any:
    if fields := schema.get("properties"):
        chance = 0.12 if len(fields) > 10 else 0.4
        chosen = (
            name for name in fields if name in _required(schema) or rng.random() < chance + 0.5 * (name in _USUAL)
        )
        return {name: _value(rng, fields[name]) for name in chosen}
    match schema["type"]:
        case "object":
            return {key: rng.choice(_WORDS) for key in rng.sample(_WORDS, rng.randint(1, 2))}
        case "array":
            return [_value(rng, schema["items"]) for _ in range(rng.randint(1, 3))]
        case "string":
            return rng.choice(schema.get("enum", _WORDS))
        case "integer":
            return rng.choice([3, 5, 30, 80, 80])
    return rng.random() < 0.5


def _places(value: Any, schema: Schema) -> Iterator[tuple[Any, Schema]]:
    """Every list, and every object with known fields."""
    if isinstance(value, list):
        yield value, schema
        for entry in value:
            yield from _places(entry, schema["items"])
    elif isinstance(value, dict) and "properties" in schema:
        yield value, schema
        for name, member in value.items():
            yield from _places(member, schema["properties"][name])


def _mutate(rng: Random, containers: list[Any]) -> None:
    """Weighted towards the changes that lie close to what is forgiven."""
    places = list(_places(containers, SCHEMA))
    objects = [(place, schema) for place, schema in places if isinstance(place, dict)]
    kind = rng.choice(["order", "order", "default", "default", "empty list", "zero", "drop", "change", "entry"])
    if kind in ("order", "entry"):
        entries, schema = rng.choice([each for each in places if isinstance(each[0], list)])
        if kind == "order":
            entries.reverse()
        elif entries and entries is not containers:
            blank: list[Any] = [{}] if schema["items"]["type"] == "object" and not _required(schema["items"]) else []
            entries.append(copy.deepcopy(rng.choice([entries[0], _value(rng, schema["items"]), *blank])))
        return
    fields = [
        (place, name, member)
        for place, schema in objects
        for name, member in schema["properties"].items()
        if name not in _required(schema) and _suits(kind, place, name, member)
    ]
    if not fields:
        return
    place, name, member = rng.choice(fields)
    if kind == "drop":
        del place[name]
    elif kind == "change":
        place[name] = _value(rng, member)
    else:
        place[name] = _DEFAULTS[name] if kind == "default" else copy.copy(_ZEROS[member["type"]])


def _suits(kind: str, place: dict[str, Any], name: str, member: Schema) -> bool:
    if kind in ("drop", "change"):
        return name in place
    if kind == "zero":
        return name not in place and not _required(member)
    return name not in place and (name in _DEFAULTS if kind == "default" else member["type"] == "array")


def _respelt(rng: Random, value: Any, schema: Schema) -> Any:
    """As people write it: keys in another case, nulls, and keys that ECS does not have."""
    if isinstance(value, list):
        return [_respelt(rng, entry, schema["items"]) for entry in value]
    if not (fields := schema.get("properties")):
        return value
    written = {
        name.capitalize() if rng.random() < 0.05 else name: _respelt(rng, member, fields[name])
        for name, member in value.items()
    }
    if rng.random() < 0.1 and (extra := rng.choice([*fields, "stray"])) not in value:
        written[extra] = None if extra in fields else 1
    return written

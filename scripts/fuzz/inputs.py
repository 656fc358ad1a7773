"""Seeds for each target, and a mutation that keeps JSON valid, so that the fuzzer gets past the parser."""

import json
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from policies.compare.inputs import TASK_INPUTS
from policies.ecs.shapes import CONTAINERS, Shape
from policies.jsontext.placeholders import PLACEHOLDER
from policies.model import Resource
from policies.model.opaque import UNKNOWN_STRING
from policies.rules import RULES
from standin.tools import ROOT


def _words(shape: Shape) -> Iterator[str]:
    yield from (*shape.fields, *shape.words)
    for member in (*shape.fields.values(), *filter(None, [shape.item])):
        yield from _words(member)


_WORDS = sorted(
    {
        *_words(CONTAINERS),
        *TASK_INPUTS.replacing,
        "FARGATE",
        "awsvpc",
        "ignoreChanges",
        "delete",
        "plaintext",
        "detailedDiff",
        "stackTrace",
        "sourcePosition",
        "propertyDependencies",
        "created",
        "parent",
        "taint",
    }
)
_ODD = [None, True, False, 0, -1, 80, 2**31, 1e400, 1.5, "", " ", "*", "\ud800", "\x1b[2J", "[secret]", UNKNOWN_STRING]
_ODD += [PLACEHOLDER, "${a}", "<A>", "2026-01-15T09:30:00Z", "project:///a.ts#1"]


def _rows(name: str) -> list[Any]:
    return [json.loads(line) for line in (ROOT / "tests" / "data" / f"{name}.jsonl").read_bytes().splitlines()]


def _definitions() -> list[str]:
    return [json.dumps(row["containerDefinitions"]) for row in _rows("reports")]


def _pairs() -> list[str]:
    return [json.dumps([row["sent"], row["returned"]]) for row in _rows("provider-pairs")]


def _state(resource: Resource) -> dict[str, Any]:
    fields = {"inputs": resource.inputs, "outputs": resource.outputs or resource.inputs}
    return {"urn": resource.urn, "ignoreChanges": resource.program.ignore_changes, **fields}


def _files() -> list[str]:
    files: list[Any] = [
        {"containerDefinitions": row["containerDefinitions"], **row["task"]} for row in _rows("reports")
    ]
    files += [row["export"] for row in _rows("stacks")]
    for rule in RULES:
        old, new = (list(map(_state, side)) for side in (rule.example.before, rule.example.after))
        files.append({"version": 3, "deployment": {"resources": old}})
        step = {"urn": old[0]["urn"], "oldState": old[0], "newState": new[0], "diffReasons": list(old[0]["inputs"])}
        files.append({"steps": [{"op": "refresh", **step}, {"op": "replace", **step}]})
    return [json.dumps(file, default=lambda _: UNKNOWN_STRING) for file in files]


def _other_files() -> list[str]:
    """Templates, checkpoints, pasted text, and the kinds of file that are only named."""
    files = (path for path in (ROOT / "tests" / "data" / "inputs").rglob("*") if path.is_file())
    return [path.read_text(encoding="utf-8") for path in files if path.stat().st_size < 6000]


SEEDS: dict[str, Callable[[], list[str]]] = {
    "reader": _definitions,
    "comparison": _pairs,
    "commands": _files,
    "files": _other_files,
}


def mutated(value: Any, rng: Random) -> Any:
    if isinstance(value, dict) and rng.random() < 0.9:
        key = rng.choice(list(value)) if value and rng.random() < 0.75 else rng.choice(_WORDS)
        others = {name: item for name, item in value.items() if name != key}
        return others if rng.random() < 0.1 else value | {key: mutated(value.get(key), rng)}
    if isinstance(value, list) and value and rng.random() < 0.9:
        index = rng.randrange(len(value))
        return [*value[: index + (rng.random() < 0.15)], mutated(value[index], rng), *value[index + 1 :]]
    if isinstance(value, str) and value.startswith("[{") and rng.random() < 0.9:
        return json.dumps(mutated(json.loads(value), rng))
    return rng.choice([rng.choice(_ODD), rng.choice(_WORDS), [value], [{}], [], {}, {rng.choice(_WORDS): value}])

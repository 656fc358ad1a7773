"""Writes the cases that hold the TypeScript mending to Python's results. `make generate` runs it."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from policies.ecs.shapes import CONTAINERS, Shape
from policies.model import TASK_DEFINITION
from policies.program.mending import MENDED, DefinitionError, mended_text
from policies.rules import container_schema, unknown_fields

TARGET = Path(__file__).resolve().parents[1] / "typescript" / "test" / "cases.jsonl"

_RANDOM_CASES = 400
_TEXTS = ["A", "B", "a", "", " ", "K=v", "é", "\x1b[31m<{%", "80", "x" * 90]
_ODD_VALUES: list[Any] = [None, None, True, -1, 70000, 2**31, 1.5, "text", [], [None], {}, {"a": None}]
# The fields that the mending reads, and so that most cases should have.
_USUAL = {"environment", "value", "healthCheck", "linuxParameters", "capabilities", "portMappings", "containerPort"}
_WEB = {"name": "web", "image": "nginx"}
_CHOSEN: list[Any] = [
    *(_WEB, "[]", "text", None, [], [None], [{"containerDefinitions": []}]),
    [
        _WEB
        | {"environment": [{"name": "A", "valueFrom": "arn"}, {"name": "B", "val": "1"}, {"key": "C", "value": "1"}]}
    ],
    [_WEB | {"secrets": [{"name": "A", "value": "1"}], "family": "api", "port_mappings": []}],
    [_WEB | {"environment": [{"name": "A", "value": "1", "valueFrom": "arn"}]}],
    [_WEB | {"environment": [{"name": "A"}], "Environment": [{"value": None}, {"name": "B"}]}],
    [_WEB | {"environment": [{"name": f"V{number}", "value": 1} for number in range(25)]}],
    [_WEB | {"linuxParameters": {"capabilities": {"dropp": ["ALL"]}}, "versionConsistency": "sometimes"}],
]


def _random(rng: random.Random, shape: Shape, noise: float, name: str = "") -> Any:
    if rng.random() < noise:
        return rng.choice(_ODD_VALUES)
    if shape.kind == "object":
        value = {}
        for field, member in shape.fields.items():
            chance = (
                0.6 if field in _USUAL or len(shape.fields) < 10 else 0.25 if field == "firelensConfiguration" else 0.04
            )
            if rng.random() < (1 - noise if field in shape.required else chance):
                for _ in range(1 + (rng.random() < noise / 2)):
                    spellings = [field.upper(), field.title(), field + "x", field[:-1]]
                    key = rng.choice(spellings) if rng.random() < 2 * noise else field
                    value[key] = _random(rng, member, noise, field)
        return value
    if shape.kind == "array":
        return [_random(rng, shape.child(0), noise) for _ in range(rng.randrange(4) if name else rng.choice([1, 1, 2]))]
    if shape.kind == "map":
        return {rng.choice("abc"): _random(rng, shape.child(0), noise) for _ in range(rng.randrange(3))}
    if shape.words:
        word = rng.choice(shape.words)
        return rng.choice([word.upper(), word + "s"]) if rng.random() < 0.05 + noise else word
    if shape.kind == "string":
        return rng.choice(_TEXTS if rng.random() < 5 * noise else _TEXTS[: 1 if name == "value" else 3])
    return rng.choice([0, 5, 80]) if shape.kind == "integer" else rng.random() < 0.5


def _inputs() -> Iterator[tuple[str, Any, str | None]]:
    for rule in (module.RULE for module in (*MENDED, container_schema, unknown_fields)):
        for side, resources in (("before", rule.example.before), ("after", rule.example.after)):
            for task in (each for each in resources if each.type == TASK_DEFINITION):
                yield f"{rule.name} {side}", json.loads(task.inputs["containerDefinitions"]), task["networkMode"].text
    yield from ((f"chosen {number}", containers, None) for number, containers in enumerate(_CHOSEN))
    for seed in range(_RANDOM_CASES):
        rng = random.Random(seed)
        yield f"seed {seed}", _random(rng, CONTAINERS, rng.choice([0, 0, 0.01, 0.05])), rng.choice([None, "host"])


def _outcome(containers: Any, network_mode: str | None) -> dict[str, Any]:
    with patch("pulumi.log.warn") as warn:
        try:
            mended = json.loads(mended_text(containers, network_mode, warn=True))
        except DefinitionError as error:
            return {"error": str(error)}
    return {"mended": mended, "warnings": [call.args[0] for call in warn.call_args_list]}


def render() -> str:
    cases = (
        {"id": id_, "containers": containers, "networkMode": mode, **_outcome(containers, mode)}
        for id_, containers, mode in _inputs()
    )
    return "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")

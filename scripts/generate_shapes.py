"""Writes the schema of a container for the npm package, as data and as a type. `make generate` runs it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from policies.ecs.shapes import SCHEMA

TARGET = Path(__file__).resolve().parents[1] / "typescript" / "src" / "schema.ts"

_CHECKS = ("required", "minimum", "maximum", "minItems")
_TEMPLATE = """\
// Generated from policies/ecs/container-definitions.schema.json by `make generate`. Do not edit.
import type {{ Field, List, Shape }} from "./shapes";

export const CONTAINER_FIELDS: Record<string, Shape> = {{
{shapes}}};

export const REQUIRED_FIELDS = {required};

/** A container of a task definition. Any value may be an `Output`, and any optional one may be missing. */
export interface Container {{
{types}}}
"""


def shape(schema: Mapping[str, Any]) -> dict[str, Any]:
    checks = {name: schema[name] for name in _CHECKS if name in schema}
    if "properties" in schema:
        return {
            "kind": "object",
            **checks,
            "fields": {name: shape(each) for name, each in schema["properties"].items()},
        }
    if schema["type"] == "object":
        return {"kind": "map", "item": shape(schema["additionalProperties"])}
    if schema["type"] == "array":
        return {"kind": "array", **checks, "item": shape(schema["items"])}
    words = {"words": schema["enum"]} if "enum" in schema else {}
    return {"kind": schema["type"], **checks, **words, **({"notBlank": True} if "pattern" in schema else {})}


def type_of(schema: Mapping[str, Any], indent: str) -> str:
    """An enum takes any string, and no nested field is required, because awsx's own types are as wide as that."""
    if "properties" in schema:
        return f"{{\n{members(schema, indent + '    ')}{indent}}}"
    if schema["type"] == "object":
        return "Record<string, Field<string>>"
    if schema["type"] == "array":
        return f"List<{type_of(schema['items'], indent)}>"
    return {"integer": "number"}.get(schema["type"], str(schema["type"]))


def members(schema: Mapping[str, Any], indent: str) -> str:
    return "".join(f"{indent}{name}?: Field<{type_of(each, indent)}>;\n" for name, each in schema["properties"].items())


def render() -> str:
    container = SCHEMA["items"]
    return _TEMPLATE.format(
        shapes="".join(f"    {name}: {json.dumps(shape(each))},\n" for name, each in container["properties"].items()),
        required=json.dumps(container["required"]),
        types=members(container, "    "),
    )


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")

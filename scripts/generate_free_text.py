"""Writes, from the schema, which places of a container take free text, for the npm package. `make generate` runs it."""

import json
from pathlib import Path
from typing import Any

from policies.ecs.shapes import CONTAINERS, Shape

TARGET = Path(__file__).resolve().parents[1] / "typescript" / "src" / "freeText.ts"

HEADER = """\
// Generated from policies/ecs/container-definitions.schema.json by `make generate`. Do not edit.
import type { Fields } from "./places";

/** The places of a container that take free text. Field names are in lower case. */
"""


def place(shape: Shape) -> Any:
    """None where nothing at or below the place takes free text."""
    if shape.item:
        item = place(shape.item)
        return item and {"list" if shape.kind == "array" else "map": item}
    if shape.fields:
        fields = {name.lower(): found for name, member in shape.fields.items() if (found := place(member))}
        return {"fields": fields} if fields else None
    return "text" if shape.kind == "string" and not shape.words else None


def render() -> str:
    fields = place(CONTAINERS.child(0))["fields"]
    lines = "".join(f"    {name}: {json.dumps(member)},\n" for name, member in fields.items())
    return f"{HEADER}export const CONTAINER_FIELDS: Fields = {{\n{lines}}};\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")

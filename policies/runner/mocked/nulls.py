"""Treats a null as unknown where the program's callback may have got it from an output that the mocks left out.

Such an output reaches the callback as `None` or `undefined`. In the text that it returns, nothing tells that from a
value which the program left unset, so neither is reported as a fault.
"""

import json
import re
from dataclasses import replace
from typing import Any

from ...ecs.shapes import CONTAINERS, Address, Shape
from ...jsontext.placeholders import HOOKS_PLACEHOLDER, PLACEHOLDER
from ...model import Opaque, Resource

# Stands for a null in one part of the containers, where a callback made only that part. It consists of
# placeholders, so it is unknown wherever else it ends up.
CALLBACKS_NULL = PLACEHOLDER + HOOKS_PLACEHOLDER
NULL_AS_TEXT = re.compile(r"\b(?:None|undefined)\b")

_AWSLOGS_NEEDS = ("awslogs-group", "awslogs-region")


def mask_nulls(task: Resource, *, everywhere: bool) -> tuple[Resource, list[Address]]:
    """Puts a placeholder in place of each doubtful null. Returns the task, and those places.

    With `everywhere`, every null in the text is doubtful.
    """
    text = task.inputs.get("containerDefinitions")
    if text is None and everywhere:
        return _with_text(task, Opaque.UNKNOWN), []
    if type(text) is not str or not (everywhere or CALLBACKS_NULL in text):
        return task, []
    masking = _Masking(everywhere)
    try:
        containers = json.loads(text)
    except (ValueError, RecursionError):
        # A template may have put the word where a number belongs. Any other fault is for `container-schema`.
        return (_with_text(task, Opaque.UNKNOWN) if NULL_AS_TEXT.search(text) else task), []
    if not isinstance(containers, list):
        return task, []
    masked = masking.mask(containers, CONTAINERS, ())
    return (task if masked == containers else _with_text(task, json.dumps(masked))), masking.places


def _with_text(task: Resource, text: str | Opaque) -> Resource:
    return replace(task, inputs={**task.inputs, "containerDefinitions": text})


class _Masking:
    def __init__(self, everywhere: bool) -> None:
        self._everywhere = everywhere
        self.places: list[Address] = []

    def mask(self, value: Any, shape: Shape, place: Address) -> Any:
        # An empty string is what `url or ""` and `url ?? ""` give.
        if value == CALLBACKS_NULL or (self._everywhere and (value is None or (value == "" and shape.takes_text))):
            self.places.append(place)
            return PLACEHOLDER
        if isinstance(value, str) and self._everywhere and shape.takes_text:
            return NULL_AS_TEXT.sub(PLACEHOLDER, value)
        if isinstance(value, list) and shape.kind == "array":
            return [self.mask(entry, shape.child(0), (*place, index)) for index, entry in enumerate(value)]
        if isinstance(value, dict) and shape.kind == "map":
            return {key: self.mask(item, shape.child(0), (*place, key)) for key, item in value.items()}
        if isinstance(value, dict) and shape.kind == "object":
            return self._mask_fields(value, shape, place)
        return value

    def _mask_fields(self, given: dict[str, Any], shape: Shape, place: Address) -> dict[str, Any]:
        fields = _with_dropped_fields(given, shape, place) if self._everywhere else dict(given)
        for key, item in fields.items():
            if name := shape.by_lower_case.get(key.lower()):
                fields[key] = self.mask(item, shape.fields[name], (*place, name))
        return fields


def _with_dropped_fields(given: dict[str, Any], shape: Shape, place: Address) -> dict[str, Any]:
    """Adds a null for each needed field that is missing, since `JSON.stringify` drops what is `undefined`."""
    present = {shape.by_lower_case.get(key.lower()) for key in given}
    is_container = len(place) == 1
    if None in present and not is_container:  # a stray key, so the field is more likely misspelt than dropped
        return dict(given)
    needed = list(shape.required)
    if place[1:-1] == ("environment",):
        needed.append("value")
    if place[1:-1] == ("portMappings",) and "containerPortRange" not in present:
        needed.append("containerPort")
    fields = {**given, **dict.fromkeys(name for name in needed if name not in present)}
    if given.get("logDriver") == "awslogs" and isinstance(given.get("options"), dict):
        fields["options"] = {**dict.fromkeys(_AWSLOGS_NEEDS), **given["options"]}
    return fields

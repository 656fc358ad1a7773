"""Finds the places of a resource that Pulumi has marked as secret."""

from collections.abc import Mapping
from typing import Any

from ..ecs.shapes import Address
from ..model.opaque import secret_places
from ..model.secrecy import MASK

_WRAPPER_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270"  # every wrapper of a secret holds it


def secrets_in_state(state: Mapping[str, Any], *, default_tags_are_secret: bool) -> frozenset[Address]:
    """The places that are secret among the inputs or the outputs, whether they are masked, encrypted or shown."""
    places = {place for part in ("inputs", "outputs") for place in secret_places(state.get(part) or {}) if place}
    # The provider merges the resource's tags and its own into `tagsAll`, and may name a key there without a mark.
    places |= {("tagsAll", *place[1:]) for place in places if place[0] == "tags"}
    if default_tags_are_secret:
        places.add(("tagsAll",))
    return frozenset(places)


def secrets_in_file(inputs: Mapping[str, Any]) -> frozenset[Address]:
    """The inputs of a definition file that hold a secret's wrapper, as a part that was copied from an export does."""
    return frozenset((name,) for name, value in inputs.items() if _WRAPPER_SIGNATURE in str(value))


def is_secret_setting(setting: Any) -> bool:
    """Whether a provider's setting holds a secret. An object may be given as JSON text, with the marks inside."""
    return any(mark in str(setting) for mark in (MASK, _WRAPPER_SIGNATURE))

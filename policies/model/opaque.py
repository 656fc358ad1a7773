"""Values that cannot be read, and the forms that Pulumi gives them."""

import json
from collections.abc import Iterator
from enum import Enum
from typing import Any

from ..ecs.shapes import Address
from ..jsontext import LISTS, OBJECTS
from ..jsontext.placeholders import Pending


class Opaque(Enum):
    UNKNOWN = "unknown"  # until `up`
    HIDDEN = "hidden"  # a secret that was not decrypted
    NOT_GIVEN = "not given"  # a bare list of containers says nothing of the task's `memory`
    INVALID = "invalid"  # `container-schema` reports it


UNKNOWN_STRING = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
# The engine has one marker for each type of unknown value. They are part of its wire format.
_MARKERS = {
    UNKNOWN_STRING: Opaque.UNKNOWN,
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7": Opaque.UNKNOWN,
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421": Opaque.UNKNOWN,
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2": Opaque.UNKNOWN,
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff": Opaque.UNKNOWN,
    "[secret]": Opaque.HIDDEN,
}
_SIGNATURE_KEY = "4dabf18193072939515e22adb298388d"
_SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270"


def unmark(text: str) -> str | Opaque:
    return _MARKERS.get(text, text)


def from_pulumi(value: Any) -> Any:
    """Reads a value as it stands in a state file, a preview or an RPC."""
    if isinstance(value, str):
        return unmark(value)
    if isinstance(value, list):
        return [from_pulumi(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get(_SIGNATURE_KEY) != _SECRET_SIGNATURE:
        return {key: from_pulumi(item) for key, item in value.items()}
    if "plaintext" in value:  # `stack export --show-secrets` encodes it once more
        return from_pulumi(json.loads(value["plaintext"]))
    return from_pulumi(value.get("value", Opaque.HIDDEN))


def secret_places(value: Any, address: Address = ()) -> Iterator[Address]:
    """Finds the secrets in a value as Pulumi gives it, whether they are masked, encrypted or shown."""
    if value == "[secret]" or (isinstance(value, dict) and value.get(_SIGNATURE_KEY) == _SECRET_SIGNATURE):
        yield address
    elif isinstance(value, (dict, list)):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from secret_places(item, (*address, step))


def is_readable(value: Any) -> bool:
    """Whether there is no `Opaque` or `Pending` at any depth."""
    return not any(isinstance(leaf, (Opaque, Pending)) for leaf in leaves(value))


def is_unknown(value: Any) -> bool:
    """Whether something in it is not known until `pulumi up`."""
    return any(leaf is Opaque.UNKNOWN or isinstance(leaf, Pending) for leaf in leaves(value))


def is_hidden(value: Any) -> bool:
    """Whether there is a secret that was not decrypted, at any depth."""
    return type(value) is not str and any(leaf is Opaque.HIDDEN for leaf in leaves(value))


def without_defaults(value: Any) -> Any:
    """Copies a value without the `__defaults` lists that a bridged provider adds to inputs."""
    if isinstance(value, dict):
        return {key: without_defaults(item) for key, item in value.items() if key != "__defaults"}
    return [without_defaults(item) for item in value] if isinstance(value, list) else value


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (*OBJECTS, *LISTS)):
        for item in value.values() if isinstance(value, OBJECTS) else value:
            yield from leaves(item)
    else:
        yield value

"""Values that cannot be read, and the forms that Pulumi gives them."""

from enum import Enum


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


def unmark(text: str) -> str | Opaque:
    return _MARKERS.get(text, text)

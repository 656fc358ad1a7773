"""The text of `containerDefinitions`, parsed and checked once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any

from ..ecs.schema import Violation, violations
from ..ecs.shapes import CONTAINERS, Address
from ..jsontext import Pointer
from ..jsontext.placeholders import Pending, Placeholders
from ..jsontext.syntax import UnreadableError, parse_keeping_repeats
from .decode import SURROGATE, Decoder, DroppedKey
from .plain import read_plain
from .versions import Version, fields_too_new_for

MAX_BYTES = 1024 * 1024
# jsonschema is slow to describe a failure, and a megabyte of text can hold half a million.
MAX_VIOLATIONS = 10_000


@dataclass(frozen=True, eq=False)
class Containers:
    """What the provider makes of the text, and what is wrong with it."""

    sent: tuple[Any, ...] = ()  # what the provider sends, frozen
    unreadable: UnreadableError | None = None
    violations: tuple[Violation, ...] = ()
    faulty: frozenset[Address] = frozenset()  # where a value is wrong, or a required one is missing
    dropped: tuple[DroppedKey, ...] = ()
    repeated: Mapping[Address, None] = field(default_factory=dict)  # an ordered set
    spellings: Mapping[Address, str] = field(default_factory=dict)
    unsent: Mapping[Address, list[int]] = field(default_factory=dict)  # the indexes of the Nones in each list
    pending: Mapping[Address, Pending] = field(default_factory=dict)  # where a value or a key holds a placeholder
    open: frozenset[Address] = frozenset()  # the objects with such a key, which may be any field that they lack
    is_secret: bool = False  # if so, messages hide the user's keys and unusual names

    def pointer(self, address: Address) -> Pointer:
        if not self.spellings:
            return address
        return tuple(self.spellings.get(address[: depth + 1], step) for depth, step in enumerate(address))

    def passes_repeated_key(self, address: Address) -> bool:
        return any(address[: depth + 1] in self.repeated for depth in range(len(address)))


# Every policy reads the same text in turn, from up to four threads.
@lru_cache(maxsize=16)
def read_containers(text: str, version: Version | None, placeholders: Placeholders | None) -> Containers:
    try:
        _refuse_large(text)
        parsed = parse_keeping_repeats(text)
        _require_list_of_containers(parsed)
    except UnreadableError as error:
        return Containers(unreadable=UnreadableError(error.problem, error.fix))  # without the frames of the parse
    placeholders = placeholders if placeholders and _may_hold(text, placeholders) else None
    if not (placeholders or _may_hold_surrogates(text)) and (plain := read_plain(parsed, fields_too_new_for(version))):
        return Containers(plain)
    return decode_containers(parsed, version, placeholders)


def decode_containers(parsed: Any, version: Version | None, placeholders: Placeholders | None) -> Containers:
    decoder = Decoder(version, placeholders)
    sent = decoder.value(CONTAINERS, [parsed], ())
    certain = (each for each in violations(sent) if each.keyword != "required" or each.address not in decoder.open)
    found = tuple(islice(certain, MAX_VIOLATIONS + 1))
    if len(found) > MAX_VIOLATIONS:
        problem = f"breaks the schema in more than {MAX_VIOLATIONS:,} places"
        return Containers(unreadable=UnreadableError(problem, "check what generates the text"))
    return Containers(
        sent=sent,
        violations=found,
        faulty=frozenset(address for violation in found for address in faulty_addresses(violation)),
        dropped=tuple(dict.fromkeys(decoder.dropped)),
        repeated=MappingProxyType(dict.fromkeys(decoder.repeated)),
        spellings=MappingProxyType(decoder.spellings),
        unsent=MappingProxyType(decoder.unsent),
        pending=MappingProxyType(decoder.pending),
        open=frozenset(decoder.open),
    )


def faulty_addresses(violation: Violation) -> list[Address]:
    """Lists the places that a violation makes invalid.

    There are none for an enum word that only ECS can judge, since it may be newer than the schema.
    """
    if violation.keyword == "required":
        return [(*violation.address, name) for name in violation.expected if name not in violation.found]
    if violation.keyword == "enum":
        name = violation.address[-1]
        is_fault = name == "versionConsistency" or (name != "protocol" and proper_case(violation))
        return [violation.address] if is_fault else []
    return [violation.address]


def proper_case(violation: Violation) -> str | None:
    """The enum word that the value spells in another letter case."""
    return next((word for word in violation.expected if word.lower() == violation.found.lower()), None)


def _may_hold(text: str, placeholders: Placeholders) -> bool:
    """Whether a text may hold a placeholder. If not, its strings need not be searched one by one.

    A Unicode escape may hide one: Go's encoder escapes `<` and `>`.
    """
    return "\\u" in text or bool(placeholders.usual.search(text))


def _may_hold_surrogates(text: str) -> bool:
    return "\\ud" in text or "\\uD" in text or (not text.isascii() and bool(SURROGATE.search(text)))


def _refuse_large(text: str) -> None:
    if len(text) > MAX_BYTES or len(text.encode("utf-8", "surrogatepass")) > MAX_BYTES:
        raise UnreadableError("is larger than 1 MiB (ECS allows 64 KiB)", "move bulky values to `environmentFiles`")


def _require_list_of_containers(parsed: Any) -> None:
    for value in parsed if isinstance(parsed, list) else [parsed]:
        keys = {key.lower() for key, _ in value} if isinstance(value, tuple) else set()
        # With a name it may be a real container, which the provider accepts whatever its other keys.
        if keys & {"containerdefinitions", "taskdefinition"} and "name" not in keys:
            raise UnreadableError(
                "is not a list of containers: this is a whole task definition",
                "pass only its `containerDefinitions` list, and give the other fields as inputs of the resource",
            )
    if isinstance(parsed, str) and parsed.lstrip().startswith(("[", "{", '"')):
        raise UnreadableError("is a JSON string, not a list: this was encoded twice", "encode the list only once")
    if isinstance(parsed, tuple):
        raise UnreadableError("is one object, not a list of containers", "put the container in a list: `[{...}]`")
    if not isinstance(parsed, list):
        raise UnreadableError("is not a list of containers", "pass a JSON list with one object for each container")

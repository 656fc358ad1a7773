"""Checks container definitions against the JSON schema."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any

from ..jsontext.placeholders import Pending
from .shapes import SCHEMA, Address


@dataclass(frozen=True)
class Violation:
    """A failed schema keyword. jsonschema's own message is left behind, because it quotes the value."""

    keyword: str
    address: Address
    expected: Any
    found: Any


def _items(validator: Any, schema: Any, instance: Any, _parent: Any) -> Iterator[Any]:
    if isinstance(instance, tuple):
        for index, item in enumerate(instance):
            if item is not None:
                yield from validator.descend(item, schema, path=index)


def _map_values(validator: Any, schema: Any, instance: Any, _parent: Any) -> Iterator[Any]:
    """Validates a map's values in the order of the text. jsonschema's own keyword walks a set, whose order varies."""
    if isinstance(instance, MappingProxyType) and isinstance(schema, dict):
        for key, item in instance.items():
            yield from validator.descend(item, schema, path=key)


@cache
def _validator() -> Any:
    # Imported late, so that a run without a fault does not pay for it.
    from jsonschema import Draft202012Validator, validators

    frozen_types = Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "object": lambda _, value: isinstance(value, (MappingProxyType, dict)),  # dict: the schema itself
            "array": lambda _, value: isinstance(value, tuple),
        }
    )
    extend: Any = validators.extend
    keywords = {"items": _items, "additionalProperties": _map_values}
    return extend(Draft202012Validator, keywords, type_checker=frozen_types)(SCHEMA)


def violations(containers: object) -> Iterator[Violation]:
    """Lists the places that break the schema, each once.

    `containers` is frozen: mapping proxies and tuples, with None in place of a list entry that is not sent.
    """
    seen = set()
    for error in _validator().iter_errors(containers):
        address = tuple(error.absolute_path)
        # The first failure says it all: a wrong type also fails `enum`, and `required` fails once for each field.
        if address not in seen and not isinstance(error.instance, Pending):
            seen.add(address)
            yield Violation(error.validator, address, error.validator_value, error.instance)

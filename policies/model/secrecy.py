"""What may be printed of an input that holds a secret: fields of the schema, numbers, and ordinary names."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from ..ecs.shapes import Address
from .addresses import Named, NamedAddress, steps_of_the_user

MASK = "[secret]"  # in place of a value, as in Pulumi's own output
SECRET_NAME = "(secret)"  # in place of a key or a name

_LONGEST_NAME = 64
# A line of a key file or a token mixes its cases and digits freely, or is one long run.
_WORD = re.compile(
    r"[A-Z]{0,16}(?:\d{1,5}[A-Z]{0,4})?|[a-z]{0,16}(?:\d{1,5}[a-z]{0,4})?"
    r"|[A-Z]?[a-z]{2,16}(?:[A-Z][a-z]{2,16})*(?:[A-Z][a-z]|\d{1,2})?",
    re.ASCII,
)


def veiled_name(name: str) -> str:
    """Returns a name if it is an ordinary short identifier, and `(secret)` if not.

    It is for the names of containers, variables, secrets and volumes in a secret input.
    """
    is_ordinary = len(name) <= _LONGEST_NAME and all(map(_WORD.fullmatch, re.split(r"[_.-]", name)))
    return name if is_ordinary else SECRET_NAME


def veiled_in_containers(address: NamedAddress) -> NamedAddress:
    """Hides the keys and names in an address within secret containers. ECS's fields and ordinary names stay."""
    users = set(steps_of_the_user(address))
    return tuple(_veiled_step(step) if index in users else step for index, step in enumerate(address))


def veiled(address: NamedAddress, secrets: Collection[Address]) -> NamedAddress:
    """Hides the steps of an address that lie inside a secret. The steps that lead to the secret stay.

    `secrets` are the places in a resource's inputs that Pulumi masks.
    """
    if not (address and isinstance(address[0], str)):
        return veiled_in_containers(address) if ("containerDefinitions",) in secrets else address
    # A secret's place is by index, so in a list with names any entry may be the one.
    open_steps = [len(secret) for secret in secrets if all(map(_may_be, address, secret))]
    depth = min(open_steps, default=len(address))
    return (*address[:depth], *map(_veiled_step, address[depth:]))


def _may_be(step: str | int | Named, other: str | int) -> bool:
    return step == other or (isinstance(step, Named) and isinstance(other, int))


def _veiled_step(step: str | int | Named) -> str | int | Named:
    if isinstance(step, Named):
        return step._replace(name=veiled_name(step.name))
    return SECRET_NAME if isinstance(step, str) else step


def as_parsed(text: str) -> Any:
    """Parses a text as JSON, to look for secrets inside it. Returns None if it is not JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None

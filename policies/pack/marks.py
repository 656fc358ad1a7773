"""Carries the engine's marks of secret values past the SDK, which removes them before a policy is called."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from google.protobuf.json_format import MessageToDict

from ..ecs.shapes import Address
from ..model.opaque import secret_places

# By URN. The SDK serves several requests at once, each in its own thread, and so in its own context.
_places: ContextVar[Mapping[str, frozenset[Address]]] = ContextVar("secret_places")


@contextmanager
def keep_marks(resources: Iterable[Any]) -> Iterator[None]:
    """Keeps the secret places of these resources, as the engine sent them, while the SDK runs the policies on them."""
    places: dict[str, frozenset[Address]] = {}
    for resource in resources:  # an old resource that awaits its deletion has the URN of the new one
        found = secret_places(MessageToDict(resource.properties))
        places[resource.urn] = places.get(resource.urn, frozenset()).union(found)
    token = _places.set(places)
    try:
        yield
    finally:
        _places.reset(token)


def get_marked_places(urn: str) -> frozenset[Address] | None:
    """The resource's secret places in the request that is being served. None if there is no gate to see them."""
    return _places.get({}).get(urn)

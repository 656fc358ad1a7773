"""Reads the state of a resource, as exports and previews both hold it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..model import Resource
from ..model.resource import types_in
from ..model.values import from_pulumi
from ..provider.versions import NEWEST, Version, provider_version
from .document import InputError
from .files import Source


class StateReader:
    def __init__(self, states: Iterable[dict[str, Any]], version: Version | None) -> None:
        self._version = version
        self._stated_versions = {
            state["urn"]: from_pulumi((state.get("inputs") or {}).get("version"))
            for state in states
            if type_in(state.get("urn", "")) == "pulumi:providers:aws"
        }

    def resource(self, state: dict[str, Any]) -> Resource:
        provider = (state.get("provider") or "").rpartition("::")[0]  # a reference is the URN and an id
        return Resource(
            type=type_in(state["urn"]),
            name=state["urn"].split("::", 3)[3],
            urn=state["urn"],
            inputs={**from_pulumi(state.get("inputs") or {})},
            outputs={**from_pulumi(state.get("outputs") or {})},
            ignore_changes=tuple(map(str, state.get("ignoreChanges") or ())),
            provider_version=self._version or provider_version(self._stated_versions.get(provider), provider) or NEWEST,
            dependencies={name: tuple(urns or ()) for name, urns in (state.get("propertyDependencies") or {}).items()},
        )


def type_in(urn: str) -> str:
    return types_in(urn)[-1]


@contextmanager
def well_formed(source: Source, command: str) -> Iterator[None]:
    """Turns the errors of reading a malformed file into one that names it."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(source.name, f"looks like the output of `{command}`, but is not in its format") from None

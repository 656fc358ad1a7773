"""The provider's comparison of container definitions. `versions.py` holds the version boundaries."""

from collections.abc import Mapping
from typing import Any

from ..ecs.shapes import HEALTH_CHECK_DEFAULTS
from .difference import LISTS, OBJECTS, Comparison, Difference, NamedPath, matches_by_name, members, pairs
from .versions import (
    FORGIVES_HEALTH_CHECK_DEFAULT,
    FORGIVES_NESTED_EMPTIES,
    SORTS_CONTAINERS,
    SORTS_SECRETS,
    Version,
)


def compare_containers(old: Any, new: Any, version: Version | None, *, awsvpc: bool) -> Comparison:
    """`old` and `new` are the `containers` of definitions that were read as `version` reads them."""
    provider = _Provider(version, awsvpc)
    provider.compare_lists(old, new, ())
    return provider.result


class _Provider:
    def __init__(self, version: Version | None, awsvpc: bool) -> None:
        self.result = Comparison()
        self._version = version
        self._awsvpc = awsvpc
        self._prunes = version in FORGIVES_NESTED_EMPTIES

    # What is forgiven.

    def _is_as_if_absent(self, value: Any, parent: Mapping[str, Any], path: NamedPath) -> bool:
        if value is None or (self._prunes and _is_empty(value, path)):
            return True
        match path[1:]:
            case ["essential"]:
                return value is True
            case ["cpu"]:
                return bool(value == 0)
            case [_]:  # only the container's own lists, and not its maps
                return isinstance(value, LISTS) and all(entry is None for entry in value)
            case ["portMappings", _, "protocol"]:
                return bool(value == "tcp")
            case ["portMappings", _, "hostPort"]:
                return bool(value == 0 or (self._awsvpc and value == parent.get("containerPort")))
            case ["healthCheck", str(name)] if name in HEALTH_CHECK_DEFAULTS:
                return value == HEALTH_CHECK_DEFAULTS[name] and self._version in FORGIVES_HEALTH_CHECK_DEFAULT[name]
        return False

    def _sorts(self, path: NamedPath) -> bool:
        if not path:
            return self._version in SORTS_CONTAINERS
        return path[-1] == "environment" or self._version in SORTS_SECRETS

    # The walk.

    def compare_lists(self, old: Any, new: Any, path: NamedPath) -> None:
        olds, news = (members(self._pruned(entries or (), path), path) for entries in (old, new))
        for step, before, after in pairs(olds, news):
            if before != after:
                self._compare_values(before, after, (*path, step))
        if matches_by_name(path) and [step for step in olds if step in news] != [step for step in news if step in olds]:
            self.result.add(Difference(path, old, new, reordered=True), forgiven=self._sorts(path))

    def _compare_objects(self, old: Mapping[str, Any], new: Mapping[str, Any], path: NamedPath) -> None:
        for name, before, after in pairs(dict(old), dict(new)):
            if before == after:
                continue
            here = (*path, name)
            if self._is_as_if_absent(before, old, here) and self._is_as_if_absent(after, new, here):
                self.result.add(Difference(here, before, after), forgiven=True)
            else:
                self._compare_values(before, after, here)

    def _compare_values(self, old: Any, new: Any, path: NamedPath) -> None:
        if isinstance(old, OBJECTS) and isinstance(new, OBJECTS):
            self._compare_objects(old, new, path)
        elif matches_by_name(path) or (_is_list_of_objects(old) and _is_list_of_objects(new)):
            self.compare_lists(old, new, path)
        else:
            same = isinstance(old, LISTS) and isinstance(new, LISTS) and members(old, path) == members(new, path)
            self.result.add(Difference(path, old, new), forgiven=same)

    def _pruned(self, entries: Any, path: NamedPath) -> Any:
        return [entry for entry in entries if not _is_empty(entry, (*path, 0))] if self._prunes and path else entries


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, LISTS) and all(entry is None or isinstance(entry, OBJECTS) for entry in value)


def _is_empty(value: Any, path: NamedPath) -> bool:
    """Holds nothing but lists and objects. A port mapping always holds its protocol, even if that is blank."""
    if isinstance(value, OBJECTS) and path[1:2] == ("portMappings",):
        return False
    return isinstance(value, (*OBJECTS, *LISTS)) and all(
        _is_empty(item, path) for item in members(value, path).values()
    )

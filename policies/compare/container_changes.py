"""Compares container definitions as the provider does. `provider/versions.py` says which version does what."""

from collections.abc import Mapping
from typing import Any

from ..ecs.shapes import HEALTH_CHECK_DEFAULTS
from ..jsontext import LISTS, OBJECTS
from ..jsontext.placeholders import PLACEHOLDER, Pending
from ..model.addresses import Named, NamedAddress, matches_by_name, name_of_entry
from ..provider.versions import (
    FORGIVES_HEALTH_CHECK_DEFAULT,
    FORGIVES_NESTED_EMPTIES,
    SORTS_CONTAINERS,
    SORTS_SECRETS,
    Version,
)
from .difference import Comparison, Difference, lined_up, members, pairs


def compare_containers(old: Any, new: Any, version: Version | None, *, awsvpc: bool) -> Comparison:
    """Compares two `Containers.sent`, both read as `version` reads them."""
    provider = _Provider(version, awsvpc)
    provider.compare_by_name(old, new, ())
    return provider.result


class _Provider:
    def __init__(self, version: Version | None, awsvpc: bool) -> None:
        self.result = Comparison()
        self._version = version
        self._awsvpc = awsvpc
        self._prunes = version in FORGIVES_NESTED_EMPTIES

    # What is forgiven.

    def _is_as_if_absent(self, value: Any, parent: Mapping[str, Any], address: NamedAddress) -> bool:
        """Whether the provider treats this value like a missing one, as it does with its defaults."""
        if value is None or (self._prunes and _is_empty(value, address)):
            return True
        match address[1:]:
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

    def _sorts(self, address: NamedAddress) -> bool:
        if not address:
            return self._version in SORTS_CONTAINERS
        return address[-1] == "environment" or self._version in SORTS_SECRETS

    # The walk.

    def compare_by_name(self, old: Any, new: Any, address: NamedAddress) -> None:
        """Compares two lists whose entries are matched by name, and then their order."""
        sides = self._pruned(old or (), address), self._pruned(new or (), address)
        olds, news = map(_by_distinct_name, sides)
        if olds is not None and news is not None:  # the usual case, which needs no step for an unchanged entry
            for name, before, after in pairs(olds, news):
                if before != after:
                    self._compare_values(before, after, (*address, Named(name)))
        else:
            olds, news = lined_up(*sides, address)
            if any(_is_unnamed(step, entry) for side in (olds, news) for step, entry in side.items()):
                olds, news = _told_apart(olds, news), _told_apart(news, olds)
                if old != new:
                    self.result.pending.append(address)
            self._compare_with_repeats(olds, news, address)
        if [step for step in olds if step in news] != [step for step in news if step in olds]:
            self.result.add(Difference(address, old, new, reordered=True), forgiven=self._sorts(address))

    def _compare_with_repeats(self, olds: dict[Any, Any], news: dict[Any, Any], address: NamedAddress) -> None:
        kept = {step.name: step for step in olds}
        for step, before, after in pairs(olds, news):
            if kept and before is None and (twin := kept.get(step.name)) and olds[twin] == news.get(twin) != after:
                self.result.add(Difference((*address, step), None, after, kept=twin.occurrence), forgiven=False)
            elif before != after:
                self._compare_values(before, after, (*address, step))

    def _compare_by_position(self, old: Any, new: Any, address: NamedAddress) -> None:
        olds, news = members(self._pruned(old, address), address), members(self._pruned(new, address), address)
        for index, before, after in pairs(olds, news):
            if before != after:
                self._compare_values(before, after, (*address, index))

    def _compare_objects(self, old: Mapping[str, Any], new: Mapping[str, Any], address: NamedAddress) -> None:
        # A key with a placeholder may be any field that only the other side has.
        old_is_open, new_is_open = (Pending in map(type, side) for side in (old, new))
        for name, before, after in pairs(dict(old), dict(new)):
            if before == after:
                continue
            if type(name) is Pending or (old_is_open and before is None) or (new_is_open and after is None):
                if address not in self.result.pending[-1:]:
                    self.result.pending.append(address)
                continue
            here = (*address, name)
            if self._is_as_if_absent(before, old, here) and self._is_as_if_absent(after, new, here):
                self.result.add(Difference(here, before, after), forgiven=True)
            else:
                self._compare_values(before, after, here)

    def _compare_values(self, old: Any, new: Any, address: NamedAddress) -> None:
        if _may_be_equal(old, new):
            self.result.pending.append(address)
        elif isinstance(old, OBJECTS) and isinstance(new, OBJECTS):
            self._compare_objects(old, new, address)
        elif matches_by_name(address):
            self.compare_by_name(old, new, address)
        elif _is_list_of_objects(old) and _is_list_of_objects(new):
            self._compare_by_position(old, new, address)
        else:
            same = isinstance(old, LISTS) and isinstance(new, LISTS) and members(old, address) == members(new, address)
            self.result.add(Difference(address, old, new), forgiven=same)

    def _pruned(self, entries: Any, address: NamedAddress) -> Any:
        return (
            [entry for entry in entries if not _is_empty(entry, (*address, 0))] if self._prunes and address else entries
        )


def _by_distinct_name(entries: Any) -> dict[Any, Any] | None:
    """Indexes the entries by name. Returns None unless every entry has a known name of its own."""
    if not isinstance(entries, LISTS):
        return None
    named = dict(zip(map(name_of_entry, entries), entries, strict=True))
    return named if len(named) == len(entries) and "" not in named and Pending not in map(type, named) else None


def _may_be_equal(old: Any, new: Any) -> bool:
    """Whether all that differs is pending, in one value or in a list of strings."""
    if isinstance(old, Pending) and isinstance(new, Pending):
        # In two files, `echo ${A}` may well be real text.
        return PLACEHOLDER in old or PLACEHOLDER in new
    if isinstance(old, LISTS) and isinstance(new, LISTS):
        return len(old) == len(new) and all(a == b or _may_be_equal(a, b) for a, b in zip(old, new, strict=True))
    pending, other = (old, new) if isinstance(old, Pending) else (new, old)
    return isinstance(pending, Pending) and pending.may_become(other)


def _told_apart(entries: dict[Any, Any], others: dict[Any, Any]) -> dict[Any, Any]:
    """Leaves out entries with an unknown name, and those that such an entry of the other side may turn out to be."""
    if any(map(_is_unnamed, others, others.values())):
        entries = {step: entry for step, entry in entries.items() if step in others}
    return {step: entry for step, entry in entries.items() if not _is_unnamed(step, entry)}


def _is_unnamed(step: Named, entry: Any) -> bool:
    return type(step.name) is Pending or type(entry) is Pending


def _is_list_of_objects(value: Any) -> bool:
    entries = [entry for entry in value if entry is not None] if isinstance(value, LISTS) else [value]
    known = [entry for entry in entries if not isinstance(entry, Pending)]
    return isinstance(value, LISTS) and bool(known or not entries) and all(isinstance(each, OBJECTS) for each in known)


def _is_empty(value: Any, address: NamedAddress) -> bool:
    """Whether a value holds nothing but lists and objects.

    A port mapping always holds its protocol, even a blank one.
    """
    if isinstance(value, OBJECTS) and address[1:2] == ("portMappings",):
        return False
    return isinstance(value, (*OBJECTS, *LISTS)) and all(
        _is_empty(item, address) for item in members(value, address).values()
    )

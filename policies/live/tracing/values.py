"""The values that an expression may have, as far as the source shows. An empty list stands for null or undefined."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...model.resource import SourceLine


class Value:
    """The base class of values. Its only direct instance is `UNKNOWN`, a value that the source does not show."""


UNKNOWN = Value()
Values = list[Value]


class Later:
    """Values that are worked out when they are first needed, and only once. Most of a program is never needed."""

    def __init__(self, work: Callable[[], Values]) -> None:
        self._work = work
        self._values: Values | None = None

    def get(self) -> Values:
        if self._values is None:
            self._values = [UNKNOWN]  # ends the recursion if the work needs its own result
            self._values = list(dict.fromkeys(self._work()))
        return self._values


@dataclass(frozen=True, eq=False)
class Text(Value):
    """A string, a number, or the key of a map."""

    text: str
    place: SourceLine
    is_template: bool = False
    value: Later | None = None  # for the key of a map, the value under it
    is_doubtful: bool = False  # a value that the source does not show may take its place


@dataclass(frozen=True, eq=False)
class Items(Value):
    """A list."""

    items: list[Later]
    is_in_order: bool = True  # so that an index tells which item is meant


@dataclass(eq=False)
class Keys(Value):
    """A map."""

    keys: dict[str, list[Text]] = field(default_factory=dict)  # a key has several places if the source leaves it open
    has_unknown_keys: bool = False
    is_doubtful: bool = False  # it, or what holds it, may be replaced by another value

    @cached_property
    def _by_spelling(self) -> dict[str, list[Text]]:
        return {_plain(name): keys for name, keys in self.keys.items()}

    def field_named(self, name: str) -> list[Text]:
        """Finds a field in the spelling of any SDK, such as `healthCheck`, `health_check` or `HealthCheck`."""
        return self.keys.get(name) or self._by_spelling.get(_plain(name), [])

    def override_with(self, values: Values, *, surely: bool = True) -> None:
        """Merges in a map, which is one of `values`. Its keys replace the present ones only if that surely happens."""
        maps = [each for each in values if isinstance(each, Keys)]
        if hides_keys(values):
            self.has_unknown_keys = True
            for name, keys in self.keys.items():
                self.keys[name] = [key if key.is_doubtful else replace(key, is_doubtful=True) for key in keys]
        replaces = surely and len(values) == 1
        for each in maps:
            for name, keys in each.keys.items():
                self.keys[name] = keys if replaces else [*self.keys.get(name, ()), *keys]


def hides_keys(values: Values) -> bool:
    """Whether these values may have keys that the source does not show."""
    return any(each is UNKNOWN or (isinstance(each, Keys) and each.has_unknown_keys) for each in values)


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def values_at(keys: Iterable[Text]) -> Values:
    return [value for key in keys if key.value for value in key.value.get()]


def all_keys(values: Values) -> list[Text]:
    """The keys of each map among `values`. They are doubtful if an unknown value may be there instead."""
    keys = [key for each in values if isinstance(each, Keys) for places in each.keys.values() for key in places]
    return [replace(key, is_doubtful=True) for key in keys] if UNKNOWN in values else keys


def fields_named(values: Values, *names: str) -> list[Text]:
    """The keys with one of these names, in the maps among `values` and within their lists."""
    return [
        key for each in flatten(values) if isinstance(each, Keys) for name in names for key in each.field_named(name)
    ]


def flatten(values: Values) -> Iterator[Value]:
    """The values, with each list replaced by its items, at any depth."""
    seen: set[Value] = set()
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if value not in seen:
            seen.add(value)
            if isinstance(value, Items):
                waiting += (each for item in value.items for each in item.get())
            else:
                yield value


def elements_of(values: Values) -> Values:
    """What a loop over one of `values` sees: the items of a list, or the keys of a map."""
    items = [each for value in values if isinstance(value, Items) for item in value.items for each in item.get()]
    if UNKNOWN in values:
        items = [replace(each, is_doubtful=True) if isinstance(each, Keys) else each for each in items]
    return [*items, *all_keys(values), *([UNKNOWN] if hides_keys(values) else [])]


def list_of(values: Values) -> Items:
    """A list that holds these values, in no known order."""
    return Items([Later(lambda: values)], is_in_order=False)


def pair_of(key: Text) -> Items:
    """An entry of a map, as `Object.entries` and `dict.items` give it."""
    return Items([Later(lambda: [key]), Later(lambda: values_at([key]))])


def join(parts: Iterable[Values], *, surely: bool = True) -> Values:
    """Merges the maps among the parts and chains the lists. A text that is joined to another is no longer known."""
    merged = Keys()
    items: list[Later] = []
    has_other_parts = False
    for part in parts:
        merged.override_with(part, surely=surely)
        items += [item for each in part if isinstance(each, Items) for item in each.items]
        has_other_parts = has_other_parts or any(not isinstance(each, (Keys, Items)) for each in part)
    if not items and not merged.keys:
        return [UNKNOWN] if has_other_parts or merged.has_unknown_keys else []
    joined: Values = [merged] if merged.keys else []
    if items:
        joined.append(Items([*items, Later(lambda: [UNKNOWN] if has_other_parts else [])], is_in_order=False))
    return joined

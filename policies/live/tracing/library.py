"""Models what built-in and library functions, such as `Object.entries`, return for the lists and maps they get."""

import re
from dataclasses import replace

from .values import (
    UNKNOWN,
    Items,
    Keys,
    Text,
    Values,
    all_keys,
    elements_of,
    hides_keys,
    join,
    list_of,
    pair_of,
    values_at,
)

# Methods that call a callback with each element of their owner, and those that call it with the owner itself.
LOOPS = ("map", "flatMap", "forEach")
APPLIES = ("apply", "then")

_KEEPS_ITS_ARGUMENT = re.compile(
    r"stringify|parse|json(Stringify|Parse|_dumps|_loads)|dumps|loads?|safe_load|output|secret|from_input|freeze"
    r"|(deep)?copy|structuredClone|list|tuple|str|String|Int|open|readFileSync|Path"
)
_KEEPS_ITS_OWNER = ("copy", "toString", "read", "read_text", "strip", "trim", "format", "replace", "replaceAll")
_REORDERS = ("filter", "sort", "sorted", "toSorted", "reverse", "reversed", "slice", "flat")


def call_library(name: str, owner: Values, arguments: list[Values], keywords: Keys) -> Values:
    """The result of `owner.name(*arguments, **keywords)`. For a plain function, `owner` is empty."""
    first = arguments[0] if arguments else []
    subject = first if arguments and owner in ([], [UNKNOWN]) else owner  # `Object.keys(x)` or `x.keys()`
    unknown = [UNKNOWN] if hides_keys(subject) else []
    if name in ("entries", "items"):
        return [list_of([*map(pair_of, all_keys(subject)), *unknown])]
    if name == "values":
        return [list_of([*values_at(all_keys(subject)), *unknown])]
    if name == "keys" or name in _REORDERS:
        return [list_of(elements_of(subject))]
    if name == "fromEntries":
        return [_map_from_pairs(elements_of(first))]
    if name in ("dict", "assign", "merge", "concat"):
        return join([[each for each in owner if each is not UNKNOWN], *arguments, [keywords]])
    if name == "all":
        return [keywords] if keywords.keys else first if len(arguments) == 1 else [_list_in_order(arguments)]
    if name in _KEEPS_ITS_OWNER and subject is owner:
        return [_as_template(each) if isinstance(each, Text) else each for each in owner]
    if _KEEPS_ITS_ARGUMENT.fullmatch(name) and arguments:
        return first
    if name[:1].isupper() and keywords.keys and not arguments:  # a class of arguments, or a dataclass
        return [keywords]
    given = [*owner, *(each for argument in arguments for each in argument)]
    return _passed_through([*given, keywords] if keywords.keys else given)


def _passed_through(given: Values) -> Values:
    """The result of an unknown function: it may hold the lists and maps that it is given, and anything else."""
    maps = [replace(each, has_unknown_keys=True) for each in given if isinstance(each, Keys)]
    lists = [each for each in given if isinstance(each, Items)]
    return [*maps, *([list_of([*elements_of([*lists]), UNKNOWN])] if lists else [])] or [UNKNOWN]


def _map_from_pairs(pairs: Values) -> Keys:
    result = Keys()
    for pair in pairs:
        if not isinstance(pair, Items) or len(pair.items) != 2:
            result.has_unknown_keys = True
            continue
        names, value = pair.items
        for name in names.get():
            if isinstance(name, Text) and not name.is_template:
                result.keys.setdefault(name.text, []).append(replace(name, value=value))
            else:
                result.has_unknown_keys = True
    return result


def _as_template(text: Text) -> Text:
    return Text(text.text, text.place, is_template=True)


def _list_in_order(arguments: list[Values]) -> Items:
    return Items([list_of(argument).items[0] for argument in arguments])

"""Reads and checks a plain text in one pass, as a fast path beside the decoder and the schema.

A text is plain if the provider sends it exactly as it is written, and it satisfies the schema. Most are. On any other
text this gives up and leaves it to the decoder, so it never has to say what is wrong.

It is here because `check` needs it. On the exports of scripts/bench/workloads.py, with 500 task definitions, `check`
takes 2.0 times the CPU time without it if each has 10 variables, and 3.1 times if each has 40. Those are the ratios of
the medians of five interleaved runs, with `read_plain` made to return None in every other one.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any

from ..ecs.shapes import SCHEMA

Reader = Callable[[Any], Any]

_INTEGER_LIMIT = 2**31
_KEYWORDS = {"type", "properties", "additionalProperties", "required", "items", "minItems", "enum", "pattern"}
_KEYWORDS |= {"minimum", "maximum", "$schema", "$comment", "title"}


class _NotPlainError(Exception):
    pass


def read_plain(parsed: Any, too_new: frozenset[str]) -> tuple[Any, ...] | None:
    """Returns the frozen containers, or None if the text is not plain.

    `parsed` has objects as tuples of pairs. `too_new` are the fields that this version of the provider drops.
    """
    try:
        containers: tuple[Any, ...] = _containers_reader(too_new)(parsed)
    except (_NotPlainError, KeyError):
        return None
    return containers


@cache
def _containers_reader(too_new: frozenset[str]) -> Reader:
    return _reader(SCHEMA, too_new)


def _reader(schema: Mapping[str, Any], too_new: frozenset[str]) -> Reader:
    if not schema.keys() <= _KEYWORDS:
        raise NotImplementedError(f"the schema has a new keyword: {schema.keys() - _KEYWORDS}")
    if "properties" in schema:
        fields = {name: _reader(each, too_new) for name, each in schema["properties"].items() if name not in too_new}
        return _object_reader(fields.__getitem__, frozenset(schema.get("required", ())))
    if schema["type"] == "object":
        value = _reader(schema["additionalProperties"], too_new)
        return _object_reader(lambda _: value, frozenset())
    if schema["type"] == "array":
        return _list_reader(_reader(schema["items"], too_new), schema.get("minItems", 0))
    return _scalar_reader(schema)


def _object_reader(reader_of: Callable[[str], Reader], required: frozenset[str]) -> Reader:
    def read(pairs: Any) -> Any:
        if type(pairs) is not tuple:
            raise _NotPlainError
        fields = {}
        for key, value in pairs:
            fields[key] = reader_of(key)(value)
        if len(fields) != len(pairs) or not fields.keys() >= required:
            raise _NotPlainError
        return MappingProxyType(fields)

    return read


def _list_reader(read_entry: Reader, fewest: int) -> Reader:
    def read(entries: Any) -> Any:
        if type(entries) is not list or len(entries) < fewest or () in entries:  # the provider may drop a `{}`
            raise _NotPlainError
        return tuple(map(read_entry, entries))

    return read


def _scalar_reader(schema: Mapping[str, Any]) -> Reader:
    kind = {"string": str, "integer": int, "boolean": bool}[schema["type"]]
    test: Callable[[Any], object] | None = None
    if "enum" in schema:
        test = frozenset(schema["enum"]).__contains__
    elif "pattern" in schema:
        test = re.compile(schema["pattern"]).search
    elif kind is int:
        test = range(schema.get("minimum", -_INTEGER_LIMIT), schema.get("maximum", _INTEGER_LIMIT - 1) + 1).__contains__

    def read(value: Any) -> Any:
        if type(value) is not kind or (test and not test(value)):
            raise _NotPlainError
        return value

    return read

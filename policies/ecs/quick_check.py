"""Recognises a valid definition many times faster than jsonschema, which is left to judge all the others."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from ..jsontext.placeholders import Pending

Test = Callable[[Any], object]

_TYPES = {"object": MappingProxyType, "array": tuple, "string": str, "integer": int, "boolean": bool}
_NO_TEST_OF_THEIR_OWN = {"$schema", "$id", "$comment", "title", "description", "type", "additionalProperties"}


def quick_check(schema: Mapping[str, Any]) -> Test:
    """True only for frozen values that satisfy `schema`. A keyword that it does not know makes it say no."""
    expected = _TYPES[schema["type"]]
    tests = [_keyword(name, argument) for name, argument in schema.items() if name not in _NO_TEST_OF_THEIR_OWN]
    if isinstance(others := schema.get("additionalProperties"), dict):
        tests.append(_every_value(quick_check(others)))

    def passes(value: Any) -> bool:
        if type(value) is not expected:
            return type(value) is Pending
        for test in tests:  # noqa: SIM110, because `all` with a generator is slower here
            if not test(value):
                return False
        return True

    return passes


def _every_value(test: Test) -> Test:
    return lambda value: all(map(test, value.values()))


def _keyword(name: str, argument: Any) -> Test:
    match name:
        case "properties":
            fields = {key: quick_check(member) for key, member in argument.items()}
            return lambda value: all(key in fields and fields[key](item) for key, item in value.items())
        case "items":
            entry = quick_check(argument)
            return lambda value: all(item is None or entry(item) for item in value)
        case "required":
            return frozenset(argument).issubset
        case "enum":
            return frozenset(argument).__contains__
        case "pattern":
            return re.compile(argument).search
        case "minItems":
            return lambda value: len(value) >= argument
        case "minimum":
            return lambda value: value >= argument
        case "maximum":
            return lambda value: value <= argument
    return lambda _: False

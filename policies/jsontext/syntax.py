"""Parses JSON as strictly as Go does, and says what is wrong with bad text, and where, without quoting it."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

MAX_DEPTH = 64

# The closing quote is optional, so that an unclosed string is not scanned again from every quote inside it.
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRING_OR_BRACKET = re.compile(_STRING + r"|[\[\]{}]", re.DOTALL)
_STRING_OR_CONSTANT = re.compile(_STRING + r"|-?Infinity|NaN", re.DOTALL)

ENCODE = "build the text with `json.dumps` or `JSON.stringify`"
# What stands where the parser stopped, with its name and its fix.
_MISTAKES = [
    (re.compile("\ufeff"), "a byte-order mark", "save or read the file as UTF-8 without a byte-order mark"),
    (re.compile("```"), "a Markdown code fence", "remove the lines of backticks"),
    (re.compile(r"//|/\*|#"), "a comment", "remove the comment; JSON has none"),
    (re.compile(r"\$|\{\{|\{%|%\{|<"), "an unquoted template placeholder", "fill the template in first"),
    (re.compile("['\u201c\u201d\u2018\u2019]"), "a quote other than a plain double quote", ENCODE),
    (re.compile(r"-?Infinity|NaN"), "NaN or Infinity, which JSON does not have", "write a whole number"),
    (re.compile(r"True|False|None|undefined"), "a Python or JavaScript word that JSON does not have", ENCODE),
    (
        re.compile(r"Calling (__str__|\[toString\])"),
        "a Pulumi Output that was turned into a string",
        "build the text with `pulumi.Output.json_dumps` or `pulumi.jsonStringify`",
    ),
]
# Python's messages change between versions, and are matched only by how they start.
_PARSER_MESSAGES = {
    "Unterminated string": "a string that is never closed",
    "Invalid control": "a raw line break or control character in a string",
    "Invalid \\": "a backslash that starts no valid escape",
    "Expecting ','": "a missing comma or closing bracket",
    "Expecting ':'": "a missing colon",
    "Expecting property": "a key without double quotes",
    "Extra data": "more text after the end of the JSON value",
}
_LINE_BREAK = re.compile(r"\r\n?|\n")


class UnreadableError(Exception):
    """A text cannot be read. `problem` completes a sentence whose subject is the text."""

    def __init__(self, problem: str, fix: str, offset: int = 0) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
        self.offset = offset


class _ConstantError(Exception):
    pass


def parse_keeping_repeats(text: str) -> Any:
    """Parses JSON, and gives each object as a tuple of (key, value) pairs, which keeps repeated keys."""
    _refuse_deep_nesting(text)
    return parse_json(text, objects=tuple)


def parse_json(text: str, objects: Callable[[Any], Any] | None = None) -> Any:
    try:
        return json.loads(text, object_pairs_hook=objects, parse_int=whole_number, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        offset, message = error.pos, error.msg
    except _ConstantError:
        offset = next(match.start() for match in _STRING_OR_CONSTANT.finditer(text) if match[0][0] != '"')
        message = ""
    except RecursionError:
        _refuse_deep_nesting(text)
        raise
    raise _diagnose(text, offset, message)


def is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=whole_number)
    except (ValueError, RecursionError):
        return False
    return True


def without_strings(text: str) -> str:
    return re.sub(_STRING, '""', text, flags=re.DOTALL)


def whole_number(digits: str) -> int:
    """Parses an integer.

    A very long one becomes 2**64, which is just as much too large, and which Python can convert.
    """
    return int(digits) if len(digits) <= 20 else 2**64


def _refuse_constant(_word: str) -> NoReturn:
    raise _ConstantError


def _refuse_deep_nesting(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        first = text[token.start()]
        if first in "[{":
            depth += 1
        elif first in "]}":
            depth -= 1
        if depth > MAX_DEPTH:
            problem = f"is nested deeper than {MAX_DEPTH} levels, {_at(text, token.start())}"
            raise UnreadableError(problem, "pass a plain list of containers")


def _diagnose(text: str, offset: int, message: str) -> UnreadableError:
    def found(mistake: str, fix: str, where: int) -> UnreadableError:
        return UnreadableError(f"is not valid JSON: {mistake}, {_at(text, where)}", fix, where)

    if not text.strip():
        return UnreadableError("is empty: there is no JSON at line 1, column 1", "check what should have written it")
    before = text[:offset].rstrip()
    if "trailing comma" in message:
        return found("a trailing comma", "remove the comma", offset)
    if before.endswith(",") and text.startswith(("]", "}"), offset):
        return found("a trailing comma", "remove the comma", len(before) - 1)
    if offset >= len(text):
        return found("it ends too early", "close every bracket and brace", offset)
    # The parser takes the first brace of `{{name}}` for the start of an object.
    start = offset - 1 if offset and text.startswith(("{{", "{%"), offset - 1) else offset
    for pattern, mistake, fix in _MISTAKES:
        if pattern.match(text, start):
            return found(mistake, fix, start)
    described = (mistake for opening, mistake in _PARSER_MESSAGES.items() if message.startswith(opening))
    return found(next(described, "something other than a JSON value"), ENCODE, offset)


def _at(text: str, offset: int) -> str:
    return "at line {}, column {}".format(*Lines(text).position(offset))


class Position(NamedTuple):
    """A place in a text. Both numbers count from 1."""

    line: int
    column: int


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in _LINE_BREAK.finditer(text))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset)
        return Position(line, offset - self._starts[line - 1] + 1)

"""A file's text, and the JSON that it holds."""

from dataclasses import dataclass
from typing import Any

from ..jsontext.syntax import UnreadableError, parse_json
from ..jsontext.templates import as_json


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    named_by_user: bool  # then it gets the benefit of the doubt, unlike one that was found in a folder
    json_text: str  # the same, or of the same length for a template
    value: Any = None
    error: UnreadableError | None = None  # why there is no value


def parse_source(name: str, text: str, named_by_user: bool) -> Source:
    try:
        return Source(name, text, named_by_user, text, parse_json(text))
    except UnreadableError as error:
        failed = Source(name, text, named_by_user, as_json(text), error=error)
    if failed.json_text == text:
        return failed
    try:
        return Source(name, text, named_by_user, failed.json_text, parse_json(failed.json_text))
    except UnreadableError as error:
        return Source(name, text, named_by_user, failed.json_text, error=error)

"""The secrets of a stack's config and of its ESC environment, and where they stand in a text.

A program that reads one with `require` passes it on with no mark, so it can only be recognised by its text.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote

from ..jsontext import LISTS, OBJECTS
from .opaque import leaves
from .secrecy import as_parsed

# As in Pulumi's own display, a shorter secret, `true` and `false` count only where they are the whole text.
_SHORTEST_PART = 3
_BOOLEANS = ("true", "false")


class Span(NamedTuple):
    start: int
    end: int


class _Forms(NamedTuple):
    whole: frozenset[str]
    parts: tuple[str, ...]  # those that count inside a longer text too


class KnownSecrets:
    """Finds the known secrets in values and texts. It learns them at the first question, since that may decrypt."""

    def __init__(self, learn: Callable[[], Iterable[Any] | None] = tuple) -> None:
        """`learn` gives each secret as JSON, or None if the stack has secrets that cannot be learned."""
        self._learn = learn
        self.learning_failed = False  # it stays false as long as nothing has been asked

    def may_stand_in(self, value: Any) -> bool:
        """Whether a secret stands anywhere in a JSON value. Where they could not be learned, one may."""
        if value is None:
            return False
        found = any(self.find(text) for text in _texts_in(value))
        return found or self.are_missing()

    def are_missing(self) -> bool:
        """Whether the stack has secrets that cannot be learned."""
        return not self._forms.whole and self.learning_failed

    def find(self, text: str) -> list[Span]:
        """The stretches of `text` that hold a secret, in order. Those that overlap are joined."""
        if text in self._forms.whole:
            return [Span(0, len(text))]
        joined: list[Span] = []
        for span in sorted(span for part in self._forms.parts if part in text for span in _occurrences(part, text)):
            if joined and span.start <= joined[-1].end:
                joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
            else:
                joined.append(span)
        return joined

    @cached_property
    def _forms(self) -> _Forms:
        secrets = self._learn()
        self.learning_failed = secrets is None
        whole = frozenset(form for secret in secrets or () for form in _list_forms(secret))
        return _Forms(whole, tuple(form for form in whole if _counts_as_a_part(form)))


def _counts_as_a_part(form: str) -> bool:
    return len(form.strip()) >= _SHORTEST_PART and form.lower() not in _BOOLEANS


def _occurrences(part: str, text: str) -> Iterator[Span]:
    for match in re.finditer(f"(?={re.escape(part)})", text):
        yield Span(match.start(), match.start() + len(part))


def _list_forms(secret: Any) -> set[str]:
    """Lists the texts by which a secret can be recognised.

    Those are the secret itself, the parts that `requireObject` takes out of it, their lines, and each of these as it is
    escaped in JSON or in a URL.
    """
    parts = leaves([secret, as_parsed(secret) if isinstance(secret, str) else None])
    texts = {line for part in parts if part is not None for line in (_as_text(part), *_as_text(part).splitlines())}
    in_json = (json.dumps(text, ensure_ascii=only_ascii)[1:-1] for text in texts for only_ascii in (True, False))
    in_urls = (quote(text, safe="", errors="replace") for text in texts)
    return {*texts, *in_json, *in_urls} - {""}


def _texts_in(value: Any) -> Iterator[str]:
    """Each key and each leaf of a JSON value, as it would be printed."""
    if isinstance(value, OBJECTS):
        yield from _texts_in(list(value.items()))
    elif isinstance(value, LISTS):
        yield from (text for item in value for text in _texts_in(item))
    elif value is not None:
        yield _as_text(value)


def _as_text(value: Any) -> str:
    return json.dumps(value).removesuffix(".0") if isinstance(value, (bool, int, float)) else str(value)

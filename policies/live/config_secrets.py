"""The secrets of the stack's config. A program that reads one with `require` passes it on with no mark."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import quote

from ..jsontext import LISTS, OBJECTS
from ..model.opaque import leaves
from ..model.secrecy import MASK, as_parsed

_SHORTEST_PART = 3  # as in Pulumi's own display


class ConfigSecrets:
    def __init__(self, masked: Mapping[str, Any], decrypt: Callable[[], Mapping[str, Any]]) -> None:
        """`masked` is a preview's `config`. `decrypt` gives what `pulumi config --json --show-secrets` prints."""
        self._masked = {key: text for key, text in masked.items() if MASK in str(text)}
        self._decrypt = decrypt
        self.failed = False

    def within(self, value: Any) -> bool:
        """Whether one stands anywhere in the value. Ask only about what is to be printed, since this decrypts."""
        if not self._masked or value is None:
            return False
        whole, part = self._patterns
        return self.failed or any(text in whole or part.search(text) for text in _texts_in(value))

    @cached_property
    def _patterns(self) -> tuple[set[str], re.Pattern[str]]:
        config = self._decrypt()
        plain = {key: (config.get(key) or {}).get("value") for key in self._masked}
        self.failed = None in plain.values()
        secrets = [each for key, text in plain.items() for each in _hidden_by(self._masked[key], text)]
        whole = {form for secret in secrets for form in _forms(secret)}
        parts = [form for form in whole if len(form) >= _SHORTEST_PART and form.lower() not in ("true", "false")]
        return whole, re.compile("|".join(map(re.escape, parts)) or "(?!)")


def _hidden_by(masked: Any, plain: Any) -> Iterator[Any]:
    """A structured setting may have a secret in only some of its fields."""
    if masked == MASK:
        yield plain
    elif isinstance(masked, str) and isinstance(plain, str):
        if isinstance(structure := as_parsed(masked), (dict, list)):
            yield from _hidden_by(structure, as_parsed(plain))
        elif masked != plain:
            yield plain
    elif isinstance(masked, dict) and isinstance(plain, dict):
        yield from (each for key, item in masked.items() for each in _hidden_by(item, plain.get(key)))
    elif isinstance(masked, list) and isinstance(plain, list):
        yield from (each for pair in zip(masked, plain, strict=False) for each in _hidden_by(*pair))


def _forms(secret: Any) -> set[str]:
    """As it stands, as `requireObject` takes it apart, line by line, and as it is quoted in JSON or in a URL."""
    parts = leaves([secret, as_parsed(secret) if isinstance(secret, str) else None])
    texts = {line for part in parts if part is not None for line in (_text(part), *_text(part).splitlines())}
    quoted = (json.dumps(text, ensure_ascii=each)[1:-1] for text in texts for each in (True, False))
    return {*texts, *quoted, *(quote(text, safe="", errors="replace") for text in texts)} - {""}


def _texts_in(value: Any) -> Iterator[str]:
    """A map's keys are printed with its values."""
    if isinstance(value, OBJECTS):
        yield from _texts_in(list(value.items()))
    elif isinstance(value, LISTS):
        yield from (text for item in value for text in _texts_in(item))
    elif value is not None:
        yield _text(value)


def _text(value: Any) -> str:
    return json.dumps(value).removesuffix(".0") if isinstance(value, (bool, int, float)) else str(value)

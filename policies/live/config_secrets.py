"""Learns the secrets of the stack's config."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ..model.known_secrets import KnownSecrets
from ..model.secrecy import MASK, as_parsed
from ..readers import InputError


def secrets_of_config(
    masked: Mapping[str, Any],
    decrypt: Callable[[], Mapping[str, Any]],
    learn_others: Callable[[], Sequence[Any] | None] = tuple,
) -> KnownSecrets:
    """Knows the secrets that a preview's `config` masks, and those of `learn_others`.

    `masked` is read only at the first question. `decrypt` gives what `pulumi config --json --show-secrets` prints.
    Either function raises `InputError` if Pulumi gives it no answer.
    """

    def learn() -> list[Any] | None:
        secret_settings = {key: text for key, text in masked.items() if MASK in str(text)}
        try:
            config = decrypt() if secret_settings else {}
            plain = {key: (config.get(key) or {}).get("value") for key in secret_settings}
            if None in plain.values():
                return None
            others = learn_others()
        except InputError:
            return None
        if others is None:
            return None
        own = [secret for key, text in plain.items() for secret in _find_hidden(secret_settings[key], text)]
        return [*others, *own]

    return KnownSecrets(learn)


def _find_hidden(masked: Any, plain: Any) -> Iterator[Any]:
    """Yields the parts of `plain` that are masked. A structured setting may have a secret in only some fields."""
    if masked == MASK:
        yield plain
    elif isinstance(masked, str) and isinstance(plain, str):
        if isinstance(structure := as_parsed(masked), (dict, list)):
            yield from _find_hidden(structure, as_parsed(plain))
        elif masked != plain:
            yield plain
    elif isinstance(masked, dict) and isinstance(plain, dict):
        yield from (each for key, item in masked.items() for each in _find_hidden(item, plain.get(key)))
    elif isinstance(masked, list) and isinstance(plain, list):
        yield from (each for pair in zip(masked, plain, strict=False) for each in _find_hidden(*pair))

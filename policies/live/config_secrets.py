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
            if None in plain.values() or (others := learn_others()) is None:
                return None
        except InputError:
            return None
        return [*others, *(secret for key, text in plain.items() for secret in _hidden_by(secret_settings[key], text))]

    return KnownSecrets(learn)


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

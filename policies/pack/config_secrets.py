"""Keeps the secrets of the stack's config out of the pack's messages.

The engine masks each of them that stands whole in a message: see `policyViolationEvent` in pkg/engine/events.go of
pulumi/pulumi. It cannot recognise one that a message has shortened or escaped, so the pack must hide those itself.
Every CLI gives a pack the config's values. Newer ones also say which are secret, in a call that only the gate sees.
"""

from collections.abc import Iterable

import pulumi

from ..model.known_secrets import KnownSecrets, Span
from ..model.quoting import make_safe
from ..model.text import cut_name, printable

_named_by_the_engine: list[str] = []


class ConfigSecrets(KnownSecrets):
    """Finds the secrets of the stack's config in a text.

    It looks for the values that the engine named as secret. If the text will be shortened or escaped, the engine cannot
    mask it later, so then every value of the config counts as a secret.
    """

    def __init__(self) -> None:
        super().__init__(lambda: _named_by_the_engine)
        self._all_values = KnownSecrets(lambda: [*_named_by_the_engine, *pulumi.runtime.get_config_env().values()])

    def find(self, text: str) -> list[Span]:
        is_printed_as_it_is = printable(cut_name(text)) == text
        return super().find(text) if is_printed_as_it_is else self._all_values.find(text)


def note_secrets(values: Iterable[str]) -> None:
    """Keeps the values that the engine named as secret. A pack's process serves one stack."""
    _named_by_the_engine[:] = values


def log_warning(message: str) -> None:
    """Makes a warning safe to print, and logs it."""
    pulumi.log.warn(make_safe(message, ConfigSecrets()))

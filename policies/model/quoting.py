"""Keeps the user's text apart from our own words inside a message, until the message is printed.

A rule writes its message long before anyone knows which secrets to hide, and hiding must change no verdict. So the rule
passes each of the user's names, keys and numbers through `quoted`, which puts the whole text between two marks.

Just before printing, `make_safe` hides the known secrets between the marks, and removes the marks. It shortens and
escapes the text only after that, because a secret that was cut short could no longer be recognised.
"""

import json
import os
import re

from .addresses import NamedAddress, format_step, steps_of_the_user
from .known_secrets import KnownSecrets
from .resource_types import TYPES
from .secrecy import SECRET_NAME
from .text import cut_name, printable, without_runner_commands

# Unicode reserves these two characters for a program's own use. With the random part, no text can forge a mark.
_OPEN = f"\ufdd0{os.urandom(4).hex()}"
_CLOSE = "\ufdd1"
_QUOTATION = re.compile(f"{_OPEN}(text|name)(.*?){_CLOSE}")

_PULUMIS_PACKAGES = ("aws:", "awsx:", "aws-native:", "pulumi:")

NO_SECRETS = KnownSecrets()


def quoted(text: object) -> str:
    """Marks a name, a key or a number as the user's, for use in a message."""
    return SECRET_NAME if text == SECRET_NAME else f"{_OPEN}text{json.dumps(str(text))}{_CLOSE}"


def quoted_name(name: str) -> str:
    """Like `quoted`, for a name that may have been written as `NAME=value`. It is printed only up to the `=`."""
    return SECRET_NAME if name == SECRET_NAME else f"{_OPEN}name{json.dumps(name)}{_CLOSE}"


def quoted_path(address: NamedAddress) -> str:
    """The path within a container or a resource, for use in a message. The user's keys and names in it are quoted."""
    users = set(steps_of_the_user(address))
    steps = [format_step(step, quoted_name if index in users else str) for index, step in enumerate(address)]
    is_in_a_container = bool(address) and not isinstance(address[0], str)
    return "".join(steps[1:] if is_in_a_container else steps).removeprefix(".") if address else "containerDefinitions"


def make_safe(message: str, secrets: KnownSecrets = NO_SECRETS) -> str:
    """Turns a message into text that can be printed. Our own words stay as they are."""

    def shown(quotation: re.Match[str]) -> str:
        text = hide_secrets(json.loads(quotation[2]), secrets)
        return printable(cut_name(text) if quotation[1] == "name" else text)

    return without_runner_commands(_QUOTATION.sub(shown, message)) if _OPEN in message else message


def hide_secrets(text: str, secrets: KnownSecrets) -> str:
    """Replaces each known secret in a text. All of the text must be the user's, or our own words could be hidden."""
    for start, end in reversed(secrets.find(text)):
        text = text[:start] + SECRET_NAME + text[end:]
    # If the secrets could not be learned, any number may be one. Names stay, or the answer would be of no use.
    return SECRET_NAME if text.isdecimal() and secrets.are_missing() else text


def hide_in_type(token: str, secrets: KnownSecrets) -> str:
    """Hides the known secrets in the type of a user's own component."""
    return token if token in TYPES or token.startswith(_PULUMIS_PACKAGES) else hide_secrets(token, secrets)


def hide_in_urn(urn: str, secrets: KnownSecrets) -> str:
    """Hides the known secrets in a URN, but never in the stack's or the project's name. Other text stays as it is."""
    parts = urn.split("::", 3)
    if len(parts) < 4 or not urn.startswith("urn:pulumi:"):
        return urn
    stack, project, types, name = parts
    safe_types = "$".join(hide_in_type(token, secrets) for token in types.split("$"))
    return "::".join([stack, project, safe_types, hide_secrets(name, secrets)])

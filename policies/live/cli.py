"""Asks the user's `pulumi` for JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from . import failures, process

Value = TypeVar("Value", dict[str, Any], list[Any])

_JSON_STARTS = re.compile(r"^[{\[]", re.MULTILINE)


@dataclass(frozen=True)
class Cli:
    program: str
    folder: Path
    environment: Mapping[str, str]
    options: Sequence[str]  # for every command

    def run(self, *command: str, with_plan: bool = False) -> process.Finished:
        return process.run([self.program, *command, *self.options], self.folder, self.environment, with_plan=with_plan)

    def ask(self, kind: type[Value], *command: str) -> Value:
        """Gives a command's JSON. Raises `InputError` if it fails or prints none, which is not an empty answer."""
        finished = self.run(*command)
        answer = None if finished.exit_code else find_json(finished.output, kind)
        if answer is None:
            name = " ".join(takewhile(lambda word: not word.startswith("-"), command))
            raise failures.explain_missing_answer(name, finished)
        return answer


def find_json(data: bytes, kind: type[Value]) -> Value | None:
    """Finds JSON of that kind. Text may come first, as when Pulumi installs a required policy pack."""
    text = data.decode(errors="replace")
    for start in _JSON_STARTS.finditer(text):
        with suppress(ValueError):
            value, end = json.JSONDecoder().raw_decode(text, start.start())
            if isinstance(value, kind) and not _JSON_STARTS.search(text, end):
                return value
    return None

"""`why`'s side of the hook: the environment that loads it, and what it reports back."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...model.resource import name_in, types_in
from . import NOTE, SETTINGS

_HERE = Path(__file__).resolve().parent
# Not NODE_OPTIONS, which providers inherit: awsx's crashes on a preload (pulumi/pulumi-awsx#955).
_RUN_PATH = "PULUMI_LANGUAGE_NODEJS_RUN_PATH"


def hook_variables(runtime: str | None, environment: Mapping[str, str], *, replay: bool) -> dict[str, str]:
    """Empty if there is no hook for the language, or if it is switched off."""
    if environment.get("ECS_DIFF_GUARD_PLACEHOLDERS", "").lower() == "off":
        return {}
    settings = {SETTINGS: json.dumps({"replay": replay, "runPath": environment.get(_RUN_PATH)})}
    if runtime == "python":
        paths = filter(None, (str(_HERE / "python"), environment.get("PYTHONPATH")))
        return settings | {"PYTHONPATH": os.pathsep.join(paths)}
    if runtime == "nodejs":  # the host puts the path into a script, between single quotes
        return settings | {_RUN_PATH: (_HERE / "node" / "hook" / "launcher.js").as_posix().replace("'", "\\'")}
    return {}


class Notes:
    """The hook knows a resource by its type and name, before it has a URN."""

    def __init__(self, diagnostics: Iterable[Mapping[str, Any]] = ()) -> None:
        self._by_resource: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for message in (each.get("message") or "" for each in diagnostics):
            if message.startswith(NOTE):
                with suppress(ValueError):  # Pulumi masks a secret wherever it stands
                    note = json.loads(message.removeprefix(NOTE))
                    self._by_resource[note["type"], note["name"]].append(note)

    @property
    def hook_ran(self) -> bool:
        return bool(self._by_resource)

    def events(self, *urns: str) -> set[str]:
        return {note["event"] for urn in urns for note in self._of(urn)}

    def place(self, urn: str) -> tuple[str, int] | None:
        """Where the program makes an awsx component. None if two of that name leave it unclear."""
        places = {(note["file"], note["line"]) for note in self._of(urn) if note["event"] == "made"}
        return places.pop() if len(places) == 1 else None

    def _of(self, urn: str) -> list[dict[str, Any]]:
        return self._by_resource.get((types_in(urn)[-1], name_in(urn)), [])

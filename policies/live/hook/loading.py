"""`why`'s side of the hook: the environment that loads it, and what it reports back."""

import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...diagnosis.evidence import HookState
from ...ecs.shapes import Address
from ...model import Resource
from ...model.resource import SourceLine, name_in, types_in
from . import SETTINGS

_HERE = Path(__file__).resolve().parent
# Not NODE_OPTIONS, which providers inherit: awsx's crashes on a preload (pulumi/pulumi-awsx#955).
_RUN_PATH = "PULUMI_LANGUAGE_NODEJS_RUN_PATH"


def find_obstacle(runtime: str | None, environment: Mapping[str, str]) -> HookState | None:
    """Says why the hook cannot be loaded. None if it can."""
    if runtime not in ("python", "nodejs"):
        return "other language" if runtime else "no runtime"
    return "switched off" if environment.get("ECS_DIFF_GUARD_PLACEHOLDERS", "").lower() == "off" else None


@contextmanager
def private_notes_file() -> Iterator[Path]:
    """Makes the file that the hook appends to, and removes it. Pulumi's log would mask the notes, and record them."""
    with tempfile.TemporaryDirectory(prefix="ecs-diff-guard-") as folder:  # which only its owner can enter
        file = Path(folder, "notes")
        file.touch(0o600)
        yield file


def make_hook_variables(
    runtime: str | None, environment: Mapping[str, str], notes: Path, *, replay: bool
) -> dict[str, str]:
    """Gives the environment variables that make Pulumi load the hook into the program."""
    settings = {SETTINGS: json.dumps({"replay": replay, "notes": str(notes), "runPath": environment.get(_RUN_PATH)})}
    if runtime == "python":
        paths = filter(None, (str(_HERE / "python"), environment.get("PYTHONPATH")))
        return settings | {"PYTHONPATH": os.pathsep.join(paths)}
    # The host puts the path into a script, between single quotes.
    return settings | {_RUN_PATH: (_HERE / "node" / "hook" / "launcher.js").as_posix().replace("'", "\\'")}


class Notes:
    """What the hook wrote, a line of JSON each. It knows a resource by its type and name, before that has a URN."""

    def __init__(self, written: bytes = b"") -> None:
        self._by_resource: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        self.skipped_callbacks: set[SourceLine] = set()  # those that may make resources
        for line in written.splitlines():
            with suppress(ValueError):  # a full disk can cut a line short
                note = json.loads(line)
                if note["event"] == "skipped":
                    self.skipped_callbacks.update(SourceLine(*each) for each in note["lines"])
                else:
                    self._by_resource[note["type"], note["name"]].append(note)

    @property
    def hook_ran(self) -> bool:
        return bool(self._by_resource)

    def find_events(self, *urns: str) -> set[str]:
        return {note["event"] for urn in urns for note in self._list_notes(urn)}

    def find_replayed(self, task: Resource, *urns: str) -> list[Address]:
        """Lists the places in the containers that a callback made. None lies within another."""
        notes = (note for urn in urns for note in self._list_notes(urn) if note["event"] == "replayed")
        places = {_locate_in_containers(place, task) for note in notes for place in note["places"]}
        return [place for place in places if not any(place[:depth] in places for depth in range(len(place)))]

    def find_frames(self, urn: str) -> Sequence[tuple[str, int]]:
        """Lists the lines that make a resource, innermost first. Empty if two of that name leave it unclear."""
        stacks = {tuple(map(tuple, note["frames"])) for note in self._list_notes(urn) if note["event"] == "made"}
        return stacks.pop() if len(stacks) == 1 else ()

    def _list_notes(self, urn: str) -> list[dict[str, Any]]:
        return self._by_resource.get((types_in(urn)[-1], name_in(urn)), [])


def _locate_in_containers(place: list[str | int], task: Resource) -> Address:
    """Turns a place in the inputs of a task definition, or of an awsx component, into one in the containers."""
    match place[1:] if place[:1] == ["taskDefinitionArgs"] else place:
        case ["container", *rest]:
            return (0, *rest)
        case ["containers", name, *rest]:
            return next(((*each.address, *rest) for each in task.containers if each["name"].text == name), ())
        case ["containerDefinitions", *rest]:
            return tuple(rest)
    return ()

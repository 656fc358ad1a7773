"""Reads the user's Pulumi project, and checks the arguments that `why` passes on to a preview."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

_WRITES = (
    "save-plan",
    "import-file",
    "event-log",
    "tracing",
    "otel-traces",
    "profiling",
    "verbose",
    "logflow",
)
_TAKES_THE_OUTPUT = ("json", "output", "show-sames", "show-secrets", "help", "logtostderr", "attach-debugger", "client")
_RUNS_ELSEWHERE = ("remote", "neo", "neo-task-on-failure", "copilot")
_REFUSED = {
    **dict.fromkeys(_WRITES, "it writes to a file, and `why` only reads"),
    "config": (
        "Pulumi saves it in the stack's config file, and `why` only reads. "
        "Run `pulumi config set` first, or set it in a copy of that file and pass `-- --config-file COPY`"
    ),
    **dict.fromkeys((*_TAKES_THE_OUTPUT, *_RUNS_ELSEWHERE), "`why` needs the preview's output as it asks for it"),
    **dict.fromkeys(("stack", "cwd"), "give it to `why` itself, before the `--`"),
}
_SHORT = {"c": "config", "v": "verbose", "j": "json", "h": "help", "s": "stack", "C": "cwd"}
_SHORT_FLAGS = re.compile(r"-([drejhQ]*.?)")  # the first letter that takes a value ends a group such as -rj


def refusal(arguments: Sequence[str]) -> str | None:
    """Says why these arguments cannot be passed on to `pulumi preview`. None if they can."""
    if arguments and not arguments[0].startswith("-"):
        return "`why` takes no file: it runs Pulumi itself. Use --cwd for another project, or `explain` for a file"
    for argument in arguments:
        if argument == "--":
            return "a second `--` cannot be passed on"
        for name in _list_flag_names(argument):
            if name in _REFUSED:
                return f"--{name} cannot be passed on: {_REFUSED[name]}"
    return None


def _list_flag_names(argument: str) -> list[str]:
    """Gives the long names of the flags in one argument. Of the short flags, it knows only those that are refused."""
    if argument.startswith("--"):
        return [argument[2:].partition("=")[0]]
    group = _SHORT_FLAGS.match(argument)
    return [_SHORT[letter] for letter in group[1] if letter in _SHORT] if group else []


def project_file(folder: Path) -> Path | None:
    """Finds the project's file as Pulumi does: in the folder, or above."""
    folder = folder.resolve()
    if not folder.is_dir():
        return None
    files = (each / f"Pulumi.{ending}" for each in (folder, *folder.parents) for ending in ("yaml", "yml", "json"))
    return next(filter(Path.is_file, files), None)


def read_settings(file: Path) -> dict[str, Any] | None:
    """Reads a project's file or a stack's. None if it cannot be read."""
    import yaml  # late, since no other command needs it

    try:
        data = file.read_bytes()
        settings = (json.loads(data) if file.suffix == ".json" else yaml.load(data, yaml.BaseLoader)) or {}
    except (yaml.YAMLError, OSError, ValueError):
        return None
    return settings if isinstance(settings, dict) else None


def setting_of(project: Path, name: str) -> str | None:
    """Reads one setting, or None if the file lacks it. A runtime may be written as an object with a `name`."""
    setting = (read_settings(project) or {}).get(name)
    value = setting.get("name") if isinstance(setting, dict) else setting
    return None if value is None else str(value)


def config_file_in(arguments: Sequence[str]) -> str | None:
    """Finds the value of `--config-file`. As for Pulumi, the last one counts."""
    return next(reversed(list_flag_values("--config-file", arguments)), None)


def list_flag_values(flag: str, arguments: Sequence[str]) -> list[str]:
    words = [word for each in arguments for word in (each.split("=", 1) if each.startswith("--") else [each])]
    return [value for word, value in pairwise(words) if word == flag]

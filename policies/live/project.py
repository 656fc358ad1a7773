"""The user's Pulumi project, and what must not be done to it."""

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
    """Why these cannot be passed on to `pulumi preview`."""
    if arguments and not arguments[0].startswith("-"):
        return "`why` takes no file: it runs Pulumi itself. Use --cwd for another project, or `explain` for a file"
    for argument in arguments:
        if argument == "--":
            return "a second `--` cannot be passed on"
        short = None if argument.startswith("--") else _SHORT_FLAGS.match(argument)
        names = [_SHORT.get(letter) for letter in short[1]] if short else []
        if argument.startswith("--"):
            names = [argument[2:].partition("=")[0]]
        if name := next((name for name in names if name in _REFUSED), None):
            return f"--{name} cannot be passed on: {_REFUSED[name]}"
    return None


def project_file(folder: Path) -> Path | None:
    """As Pulumi finds it: in the folder, or above."""
    if not (folder := folder.resolve()).is_dir():
        return None
    files = (each / f"Pulumi.{ending}" for each in (folder, *folder.parents) for ending in ("yaml", "yml", "json"))
    return next(filter(Path.is_file, files), None)


def settings_in(file: Path) -> dict[str, Any] | None:
    """Reads a project's file or a stack's. None if it cannot be read."""
    import yaml  # late, since no other command needs it

    try:
        data = file.read_bytes()
        settings = (json.loads(data) if file.suffix == ".json" else yaml.load(data, yaml.BaseLoader)) or {}
    except (yaml.YAMLError, OSError, ValueError):
        return None
    return settings if isinstance(settings, dict) else None


def setting_of(project: Path, name: str) -> str | None:
    """None if the file does not say. A runtime may be written as an object with a `name`."""
    setting = (settings_in(project) or {}).get(name)
    value = setting.get("name") if isinstance(setting, dict) else setting
    return None if value is None else str(value)


def config_file_in(arguments: Sequence[str]) -> str | None:
    """The last that is given, as for Pulumi."""
    return next(reversed(values_of_flag("--config-file", arguments)), None)


def values_of_flag(flag: str, arguments: Sequence[str]) -> list[str]:
    words = [word for each in arguments for word in (each.split("=", 1) if each.startswith("--") else [each])]
    return [value for word, value in pairwise(words) if word == flag]

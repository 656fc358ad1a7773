"""The user's Pulumi project, and what must not be done to it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_WRITES = (
    "config",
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
    **dict.fromkeys((*_TAKES_THE_OUTPUT, *_RUNS_ELSEWHERE), "`why` needs the preview's output as it asks for it"),
    **dict.fromkeys(("stack", "cwd"), "give it to `why` itself, before the `--`"),
}
_SHORT = {"c": "config", "v": "verbose", "j": "json", "h": "help", "s": "stack", "C": "cwd"}
_SHORT_FLAGS = re.compile(r"-([drejhQ]*.?)")  # the first letter that takes a value ends a group such as -rj
_SECRETS_SETTINGS = (b"encryptionsalt:", b"encryptedkey:", b"secretsprovider:")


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
    files = (each / f"Pulumi.{ending}" for each in (folder, *folder.parents) for ending in ("yaml", "yml", "json"))
    return next(filter(Path.is_file, files), None)


def runtime_of(project: Path) -> str | None:
    """No YAML parser is at hand, and none is needed: the name is the first such word after the key."""
    text = re.sub(r"(?m)#.*|^description:.*", "", project.read_text(encoding="utf-8", errors="replace"))
    found = re.search(
        r"""(?ms)(?:^|")runtime"?\s*:(?:\s*|.*?name"?\s*:\s*)["']?(nodejs|python|bun|go|dotnet|java|yaml)\b""", text
    )
    return found[1] if found else None


@contextmanager
def stack_configs_kept(folder: Path) -> Iterator[None]:
    """Where a stack's config lacks the settings for secrets, even a preview writes them. Only that is undone."""
    before = _stack_configs(folder)
    try:
        yield
    finally:
        for file, data in _stack_configs(folder).items():
            old = before.get(file)
            if data != old and _other_words(data) == _other_words(old or b""):
                if old is None:
                    file.unlink()
                else:
                    file.write_bytes(old)


def _stack_configs(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.glob("Pulumi.*.y*ml") if file.is_file()}


def _other_words(data: bytes) -> list[bytes]:
    return [word for line in data.splitlines() if not line.startswith(_SECRETS_SETTINGS) for word in line.split()]

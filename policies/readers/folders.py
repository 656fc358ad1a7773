"""Finds the files to read in what the user named."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from .document import InputError

_ENDINGS = (".json", ".json.gz", ".json.tpl", ".json.j2", ".tftpl")
_SKIPPED = {"node_modules", "venv", "__pycache__"}
_BACKEND = ".pulumi"  # of a self-managed backend. Beside `stacks` it holds their history and backups


def find_files(arguments: Sequence[str], excluded: Sequence[str], errors: list[InputError]) -> dict[str, bool]:
    """Each file once, and whether the user named it. A folder that cannot be read is added to `errors`."""
    files: dict[str, tuple[str, bool]] = {}
    for argument in arguments:
        if argument != "-" and os.path.isdir(argument):  # noqa: PTH112 - Path.is_dir raises on some errors
            for file in _files_in(argument, excluded, errors):
                files.setdefault(os.path.normpath(file), (file, False))
        else:
            files[os.path.normpath(argument)] = (argument, True)
    return dict(files.values())


def _files_in(folder: str, excluded: Sequence[str], errors: list[InputError]) -> Iterator[str]:
    def cannot_read(error: OSError) -> None:
        errors.append(InputError(str(Path(error.filename)), f"cannot be read: {error.strerror}"))

    def is_excluded(path: Path) -> bool:
        spellings = (path.name, path.as_posix(), path.relative_to(folder).as_posix())
        globs = (os.path.normpath(glob.removeprefix("**/").removesuffix("/**")) for glob in excluded)
        return any(fnmatch(spelling, glob) for glob in globs for spelling in spellings)

    for parent, folders, names in os.walk(folder, onerror=cannot_read):
        folders[:] = sorted(name for name in folders if _enters(parent, name) and not is_excluded(Path(parent, name)))
        for path in (Path(parent, name) for name in sorted(names) if name.lower().endswith(_ENDINGS)):
            try:
                if not is_excluded(path) and path.is_file():  # no pipe, and no dangling link
                    yield str(path)
            except OSError as error:
                cannot_read(error)


def _enters(parent: str, name: str) -> bool:
    if Path(parent).resolve().name == _BACKEND:
        return name == "stacks"
    return name == _BACKEND or not (name in _SKIPPED or name.startswith("."))

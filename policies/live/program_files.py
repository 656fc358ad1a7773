"""A program's own files: some to start from, and all that they import or read as data.

There may be thousands, so each folder is listed once, and paths are strings: `pathlib` would take most of the time.
"""
# ruff: noqa: PTH100, PTH113, PTH114, PTH120

import json
import os
import posixpath
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from ..readers.files import path_from
from ..readers.states import is_a_library
from . import process
from .source_text import SourceText

_MAX_FILES = 10_000
_JAVASCRIPT = (".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs")
_BY_FOLDER = (".go", ".cs", ".fs", ".java")  # all the files of a folder are one program
_DATA = (".json", ".yaml", ".yml")
_SCRIPT_ENDING = re.compile(r"\.[mc]?[jt]s$")
_ALIAS = re.compile(r"^[@~]/")


class ProgramFiles:
    def __init__(self, project: Path, start: Iterable[Path]) -> None:
        self._project = project.resolve().as_posix()
        self._files_in, self._aliased, self._linked = cache(_files_in), cache(self._by_alias), cache(self._by_link)
        self._whole_folders: set[str] = set()
        self.sources: dict[str, SourceText] = {}  # by the real path, from the working folder
        queue = [self._file(each.as_posix()) for each in start]
        for file in filter(None, queue):
            if file not in self.sources and len(self.sources) < _MAX_FILES and not is_a_library(file):
                self.sources[file] = SourceText.read(file)
                queue += self._named_by(self.sources[file])

    def is_ignored_by_git(self, file: str) -> bool:
        path = Path(file).resolve()
        return not self._ignored.isdisjoint([path, *path.parents])

    @cached_property
    def _ignored(self) -> set[Path]:
        """Files and whole folders. `git check-ignore` would take quadratic time, and stops at a submodule."""
        command = ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", ":/"]
        listed = process.run(command, Path(self._project), os.environ).output if shutil.which("git") else b""
        return {Path(os.path.normpath(f"{self._project}/{each}")) for each in os.fsdecode(listed).split("\0")[:-1]}

    def _file(self, path: str) -> str | None:
        folder, name = posixpath.split(posixpath.normpath(path))
        return self._files_in(folder or ".").get(name)

    def _named_by(self, source: SourceText) -> Iterator[str | None]:
        here, path = source.path.rpartition("/")[0] or ".", source.path
        for name in () if path.endswith(_DATA) else source.data_files():
            yield from (self._file(f"{folder}/{name}") for folder in (here, self._project))
        if path.endswith(_BY_FOLDER) and here not in self._whole_folders:
            self._whole_folders.add(here)
            yield from (file for file in self._files_in(here).values() if file.endswith(_BY_FOLDER))
        for name in source.javascript_imports() if path.endswith(_JAVASCRIPT) else ():
            is_relative = name.startswith(".")
            yield from (
                [self._script(f"{here}/{name}")] if is_relative else self._aliased(name) + self._linked(here, name)
            )
        for package, names in source.python_imports() if path.endswith(".py") else ():
            dots = len(package) - len(package.lstrip("."))
            folders = [here + "/.." * (dots - 1)] if dots else [self._project, here]
            modules = (each.replace(".", "/") for each in (package, *(f"{package}.{name}" for name in names)))
            bases = (f"{folder}/{module}" for module in modules for folder in folders)
            yield from (self._file(base + ending) for base in bases for ending in (".py", "/__init__.py"))

    def _by_alias(self, name: str) -> list[str | None]:
        """The usual ones of tsconfig.json."""
        return [self._script(f"{self._project}{folder}/{_ALIAS.sub('', name)}") for folder in ("", "/src")]

    def _by_link(self, folder: str, name: str) -> list[str | None]:
        """The packages of a workspace are links, in `node_modules` of this folder or of one above."""
        package, above = f"{folder}/node_modules/{name}", os.path.dirname(os.path.abspath(folder))
        bases = [package, f"{package}/src"] if os.path.islink(package) else []
        if bases:
            with suppress(OSError, ValueError, LookupError, TypeError):
                bases.append(f"{package}/{json.loads(Path(package, 'package.json').read_bytes())['main']}")
        return [*map(self._script, bases), *(self._linked(above, name) if above != folder else ())]

    def _script(self, base: str) -> str | None:
        """An ES module names a TypeScript file by the ending that it is compiled to."""
        stem = _SCRIPT_ENDING.sub("", base)
        files = (self._file(f"{stem}{index}{ending}") for index in ("", "/index") for ending in _JAVASCRIPT)
        return next(filter(None, files), None)


def _files_in(folder: str) -> dict[str, str]:
    """By name, the real path of each from the working folder."""

    def real(path: str) -> str:
        return path_from(Path.cwd(), Path(path).resolve())

    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        prefix = f"{real(folder)}/".removeprefix("./")
        files = (each for each in entries if (os.path.isfile(each) if each.is_symlink() else each.is_file()))
        return {each.name: real(each.path) if each.is_symlink() else prefix + each.name for each in files}
    return {}

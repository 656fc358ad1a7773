"""Finds a program's own files, from the names by which it imports or reads them.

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
DATA_ENDINGS = (".json", ".yaml", ".yml")
_SCRIPT_ENDING = re.compile(r"\.[mc]?[jt]s$")
_ALIAS = re.compile(r"^[@~]/")


class ProgramFiles:
    """Lists the files to start from, and all that they import or read as data."""

    def __init__(self, project: Path, start: Iterable[Path]) -> None:
        self._resolver = FileResolver(project)
        self._whole_folders: set[str] = set()
        self.sources: dict[str, SourceText] = {}  # by the real path, from the working folder
        queue = [self._resolver.own_file(each.as_posix()) for each in start]
        for file in filter(None, queue):
            if file not in self.sources and len(self.sources) < _MAX_FILES:
                self.sources[file] = SourceText.read(file)
                queue += self._named_by(self.sources[file])

    def _named_by(self, source: SourceText) -> Iterator[str | None]:
        resolver, path = self._resolver, source.path
        if not path.endswith(DATA_ENDINGS):
            for name in source.data_files():
                yield from resolver.data_files(path, name)
        if path.endswith(_BY_FOLDER) and _folder_of(path) not in self._whole_folders:
            self._whole_folders.add(_folder_of(path))
            yield from (file for file in _files_in(_folder_of(path)).values() if file.endswith(_BY_FOLDER))
        elif path.endswith(_JAVASCRIPT):
            for name in source.javascript_imports():
                yield from resolver.imported_files(path, name)
        elif path.endswith(".py"):
            for package, names in source.python_imports():
                prefix = f"{package}." if package.strip(".") else package
                for module in (package, *(prefix + name for name in names)):
                    yield from resolver.imported_files(path, module)


class FileResolver:
    """Finds the file that a program means by a name. Each result is a real path from the working folder."""

    def __init__(self, project: Path) -> None:
        self._project = project.resolve().as_posix()
        self._files_in = cache(_files_in)
        self._aliased = cache(self._by_alias)
        self._linked = cache(self._by_link)

    def own_file(self, path: str) -> str | None:
        """The file at a path, unless it is missing or belongs to a library."""
        folder, name = posixpath.split(posixpath.normpath(path))
        file = self._files_in(folder or ".").get(name)
        return file if file and not is_a_library(file) else None

    def data_files(self, reader: str, name: str) -> list[str]:
        """The files that `reader` may mean by a name: the one in the project's folder, and the one beside it."""
        files = (self.own_file(f"{folder}/{name}") for folder in (self._project, _folder_of(reader)))
        return list(dict.fromkeys(filter(None, files)))

    def imported_files(self, importer: str, name: str) -> list[str]:
        """The files that an import may mean, the likeliest first."""
        here = _folder_of(importer)
        if importer.endswith(".py"):
            bases = self._python_paths(importer, name)
            files = [self.own_file(base + ending) for base in bases for ending in (".py", "/__init__.py")]
        elif name.endswith(DATA_ENDINGS):
            files = [self.own_file(f"{here}/{name}")]
        elif name.startswith("."):
            files = [self._script(f"{here}/{name}")]
        else:
            files = self._aliased(name) + self._linked(here, name)
        return [file for file in files if file]

    def imported_file(self, importer: str, name: str) -> str | None:
        return next(iter(self.imported_files(importer, name)), None)

    def is_python_module(self, importer: str, name: str) -> bool:
        """Whether the program has this module, or this package, which may be a plain folder."""
        return bool(self.imported_files(importer, name)) or any(map(os.path.isdir, self._python_paths(importer, name)))

    def _python_paths(self, importer: str, module: str) -> list[str]:
        """Where a module may be, without its ending."""
        here, name = _folder_of(importer), module.lstrip(".")
        dots = len(module) - len(name)
        folders = [here + "/.." * (dots - 1)] if dots else [self._project, here]
        return [f"{folder}/{name.replace('.', '/')}" for folder in folders]

    def is_ignored_by_git(self, file: str) -> bool:
        path = Path(file).resolve()
        return not self._ignored.isdisjoint([path, *path.parents])

    @cached_property
    def _ignored(self) -> set[Path]:
        """The ignored files and folders. `git check-ignore` would take quadratic time, and stops at a submodule."""
        command = ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", ":/"]
        listed = process.run(command, Path(self._project), os.environ).output if shutil.which("git") else b""
        return {Path(os.path.normpath(f"{self._project}/{each}")) for each in os.fsdecode(listed).split("\0")[:-1]}

    def _by_alias(self, name: str) -> list[str | None]:
        """Resolves a name by the aliases that are usual in tsconfig.json, such as `@/`."""
        return [self._script(f"{self._project}{folder}/{_ALIAS.sub('', name)}") for folder in ("", "/src")]

    def _by_link(self, folder: str, name: str) -> list[str | None]:
        """Resolves a package of the workspace, which is a link in `node_modules` of this folder or of one above."""
        package, above = f"{folder}/node_modules/{name}", os.path.dirname(os.path.abspath(folder))
        bases = [package, f"{package}/src"] if os.path.islink(package) else []
        if bases:
            with suppress(OSError, ValueError, LookupError, TypeError):
                bases.append(f"{package}/{json.loads(Path(package, 'package.json').read_bytes())['main']}")
        return [*map(self._script, bases), *(self._linked(above, name) if above != folder else ())]

    def _script(self, base: str) -> str | None:
        """Finds a script with any ending, since an ES module names a TypeScript file as it is compiled."""
        stem = _SCRIPT_ENDING.sub("", base)
        files = (self.own_file(f"{stem}{index}{ending}") for index in ("", "/index") for ending in _JAVASCRIPT)
        return next(filter(None, files), None)


def _folder_of(file: str) -> str:
    return file.rpartition("/")[0] or "."


def _files_in(folder: str) -> dict[str, str]:
    """Lists a folder's files: for each name, the real path from the working folder."""

    def real(path: str) -> str:
        return path_from(Path.cwd(), Path(path).resolve())

    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        prefix = f"{real(folder)}/".removeprefix("./")
        files = (each for each in entries if (os.path.isfile(each) if each.is_symlink() else each.is_file()))
        return {each.name: real(each.path) if each.is_symlink() else prefix + each.name for each in files}
    return {}

"""A program's files as text: their lines without comments, the extent of a call, and the files that they name."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_JAVASCRIPT = (".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs")
_BY_FOLDER = (".go", ".cs", ".fs", ".java")  # all the files of a folder are one program
_DATA = (".json", ".yaml", ".yml")
_MAX_BYTES = 1024 * 1024

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_WITH_SLASHES = re.compile(rf"({_STRING}|`(?:\\.|[^`\\])*`)|//[^\n]*|/\*.*?\*/", re.DOTALL)
# A long string that starts a line is a docstring.
_WITH_HASHES = re.compile(
    rf"""^[ \t]*(?:\"\"\".*?\"\"\"|'''.*?''')|(\"\"\".*?\"\"\"|'''.*?'''|{_STRING})|#[^\n]*""", re.DOTALL | re.MULTILINE
)
_QUOTED_PATH = re.compile(r"""["'`]([\w@~./-]{1,200})["'`]""")
_JAVASCRIPT_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_PYTHON_IMPORT = re.compile(r"^\s*(?:from\s+([.\w]+)\s+)?import\s+(\([^)]*\)|.*)", re.MULTILINE)


@dataclass(frozen=True)
class SourceText:
    path: Path

    @cached_property
    def text(self) -> str:
        """Each line keeps its number. Empty if it cannot be read."""
        with suppress(OSError):
            if self.path.stat().st_size <= _MAX_BYTES:
                written = self.path.read_text(encoding="utf-8-sig", errors="replace")
                return self._comments.sub(lambda match: match[1] or "\n" * match[0].count("\n"), written)
        return ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def call_at(self, line: int) -> range:
        """The lines from this one to where its brackets close."""
        depth = 0
        for number, text in enumerate(self._code[line - 1 :], line):
            depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
            if depth <= 0:
                return range(line, number + 1)
        return range(line, line + 1)

    def named_files(self, project: Path) -> Iterator[Path]:
        """Those that it imports, or reads as data. Some may not exist."""
        here, ending = self.path.parent, self.path.suffix
        data = (name for name in _QUOTED_PATH.findall(self.text) if name.endswith(_DATA) and ending not in _DATA)
        yield from (folder / name.lstrip("/") for name in data for folder in (here, project))
        if ending in _BY_FOLDER:
            yield from here.glob(f"*{ending}")
        for name in _JAVASCRIPT_IMPORT.findall(self.text) if ending in _JAVASCRIPT else ():
            yield from (file for base in _javascript_bases(name, here, project) for file in _javascript_files(base))
        for package, names in _PYTHON_IMPORT.findall(self.text) if ending == ".py" else ():
            folders = (
                [here.joinpath(*[".."] * (len(package) - len(package.lstrip(".")) - 1))]
                if package.startswith(".")
                else [project, here]
            )
            for module in (package, *(f"{package}.{name}" for name in re.findall(r"[\w.]+", names))):
                bases = (folder.joinpath(*filter(None, module.split("."))) for folder in folders)
                yield from (Path(f"{base}{ending}") for base in bases for ending in (".py", "/__init__.py"))

    @property
    def _comments(self) -> re.Pattern[str]:
        return _WITH_HASHES if self.path.suffix in (".py", ".yaml", ".yml") else _WITH_SLASHES

    @cached_property
    def _code(self) -> list[str]:
        """Without strings, whose brackets close nothing."""
        return self._comments.sub(lambda match: "\n" * match[0].count("\n"), self.text).split("\n")


def _javascript_bases(name: str, here: Path, project: Path) -> Iterator[Path]:
    if name.startswith("."):
        yield here / name
        return
    # The usual aliases of tsconfig.json, and the packages of a workspace, which are links.
    yield from (folder / re.sub(r"^[@~]/", "", name) for folder in (project, project / "src"))
    for package in (folder / "node_modules" / name for folder in (here, *here.parents)):
        if package.is_symlink():
            yield from (package, package / "src")
            with suppress(OSError, ValueError, LookupError, TypeError):
                yield package / json.loads((package / "package.json").read_bytes())["main"]


def _javascript_files(base: Path) -> Iterator[Path]:
    """An ES module names a TypeScript file by the ending that it is compiled to."""
    stem = re.sub(r"\.[mc]?[jt]s$", "", str(base))
    files = (Path(f"{stem}{index}{ending}") for index in ("", "/index") for ending in _JAVASCRIPT)
    yield from filter(None, [next(filter(Path.is_file, files), None)])

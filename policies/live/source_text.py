"""One file of a program as text. Here it is searched for what it imports or reads, without being parsed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

_MAX_BYTES = 1024 * 1024

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_WITH_SLASHES = re.compile(rf"({_STRING}|`(?:\\.|[^`\\])*`)|//[^\n]*|/\*.*?\*/", re.DOTALL)
# A long string that starts a line is a docstring.
_WITH_HASHES = re.compile(
    rf"""^[ \t]*(?:\"\"\".*?\"\"\"|'''.*?''')|(\"\"\".*?\"\"\"|'''.*?'''|{_STRING})|#[^\n]*""", re.DOTALL | re.MULTILINE
)
_DATA_FILE = re.compile(r"""\.(?:json|ya?ml)["'`]""")
_PATH_BEFORE = re.compile(r"""["'`]([\w@~./-]+)["'`]$""")
_JAVASCRIPT_IMPORTS = [
    re.compile(rf"""{word}(?<!\w{word})\s*\(?\s*["']([^"'\n]+)["']""") for word in ("from", "import", "require")
]
_PYTHON_IMPORT = re.compile(r"import\s+(\([^)]*\)|[^#\n]*)")
_BEFORE_A_PYTHON_IMPORT = re.compile(r"\s*(?:from\s+([.\w]+)\s+)?")


@dataclass(frozen=True)
class SourceText:
    """A file's text. A program may have thousands, so each pattern starts with a literal, which `re` finds quickly."""

    path: str
    written: str

    @classmethod
    def read(cls, path: str) -> "SourceText":
        """Reads a file. The text is empty if it cannot be read, or is too large to be written by hand."""
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            if os.fstat(file.fileno()).st_size <= _MAX_BYTES:
                return cls(path, file.read().decode("utf-8-sig", errors="replace"))
        return cls(path, "")

    def data_files(self) -> Iterator[str]:
        for ending in self._outside_comments(_DATA_FILE):
            if quoted := _PATH_BEFORE.search(self.written, max(0, ending.start() - 200), ending.end()):
                yield quoted[1]

    def javascript_imports(self) -> Iterator[str]:
        return (match[1] for match in self._outside_comments(*_JAVASCRIPT_IMPORTS))

    def python_imports(self) -> Iterator[tuple[str, list[str]]]:
        """For each import, what follows `from`, and the names that follow `import`."""
        for match in self._outside_comments(_PYTHON_IMPORT):
            line_start = self.written.rfind("\n", 0, match.start()) + 1
            if before := _BEFORE_A_PYTHON_IMPORT.fullmatch(self.written, line_start, match.start()):
                yield before[1] or "", re.findall(r"[\w.]+", re.sub("#.*", "", match[1]))

    def _outside_comments(self, *patterns: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Finds the matches that are in no comment. It scans only up to the last, which is mostly near the top."""
        matches = [each for pattern in patterns for each in pattern.finditer(self.written)]
        comments_and_strings, next_one = self._comments.finditer(self.written), None
        for match in sorted(matches, key=re.Match.start):
            if not next_one or next_one.end() <= match.start():
                next_one = next((each for each in comments_and_strings if each.end() > match.start()), None)
            if not next_one or next_one[1] or match.start() < next_one.start():
                yield match

    @property
    def _comments(self) -> re.Pattern[str]:
        return _WITH_HASHES if self.path.endswith((".py", ".yaml", ".yml")) else _WITH_SLASHES

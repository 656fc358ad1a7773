"""Recognises the files that a run of `why` may read, so that no report replaces one.

What a program reads cannot be known before it runs. So a file counts as the program's unless it could be a report.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..live.program_files import ProgramFiles
from ..live.project import project_file, setting_of

_PULUMI_FILE = re.compile(r"Pulumi(\..+)?\.(ya?ml|json)", re.IGNORECASE)
_CODE = re.compile(r".*\.(py|[mc]?[jt]sx?|go|cs|fs|vb|java|kt|scala|groovy)|(Pulumi|Main)\.ya?ml", re.IGNORECASE)
# These are never reports, wherever they are.
_PROJECT_FILE = re.compile(
    r".*\.(ya?ml|toml|lock|mod|sum|xml|gradle|kts|sln|(cs|fs|vb)proj)|(package(-lock)?|[tj]sconfig.*)\.json"
    r"|(.*requirements.*|constraints)\.txt|(readme|changelog|contributing|license)(\..*)?"
    r"|(docker|container|make|pip)file(\..*)?",
    re.IGNORECASE,
)
_REPORT_ENDINGS = ("", ".md", ".markdown", ".txt", ".text", ".json", ".log", ".out", ".github")
_KEYS_OF_A_REPORT = {"services", "findings", "errors"}
_NOT_THE_USERS = ("node_modules", "venv", "__pycache__")
_ADVICE = "Give the report another name"


class InputFiles:
    def __init__(self, folders: Sequence[Path], config: str | None, pulumi_arguments: Sequence[str]) -> None:
        """`folders` are those of `--cwd`, and `config` is the file of `--config`."""
        self._config = config
        self._projects = list(filter(None, map(project_file, folders)))
        # Any word may be a path, whichever flag it follows. Pulumi reads some from the project's folder.
        words = [each.partition("=")[2] if each.startswith("-") else each for each in pulumi_arguments]
        bases = [*folders, *(project.parent for project in self._projects)]
        self._given_to_pulumi = [base / word for word in words if word for base in bases]

    def describe_role(self, file: Path) -> str | None:
        """Says which of Pulumi's files, or of those on the command line, this is. It need not exist yet."""
        names = (file.name, Path(os.path.realpath(file)).name)
        if any(map(_PULUMI_FILE.fullmatch, names)) or any(_is_same(file, each) for each in self._pulumi_files()):
            return f"it is a Pulumi project file or a stack's config. {_ADVICE}"
        if self._config and _is_same(file, Path(self._config)):
            return f"it is the file of --config. {_ADVICE}"
        if any(_is_same(file, each) for each in self._given_to_pulumi):
            return f"it is given to Pulumi. {_ADVICE}"
        return None

    def describe_role_in_program(self, file: Path) -> str | None:
        """Says why an existing regular file may belong to the program or to a policy pack. None if it may go."""
        in_program = [each for each in self._program_files if _is_same(file, each)]
        names = {each.name for each in (file, Path(os.path.realpath(file)), *in_program)}
        if any(_CODE.fullmatch(name) or _PROJECT_FILE.fullmatch(name) for name in names):
            return f"it is a source file, or another of a project's own files. {_ADVICE}"
        if any(map(self._is_named_in_code, names)):
            return f"the program names it, and may read it. {_ADVICE}"
        if not all(map(_could_be_a_report, in_program)):
            return f"it is among the program's files, and does not look like an earlier report. {_ADVICE}"
        return None

    def _list_folders(self, setting: str) -> list[Path]:
        """Each project's folder, and the one that `setting` names in its project file."""
        named = (project.parent / (setting_of(project, setting) or "") for project in self._projects)
        folders = (each.parent if os.path.isfile(each) else each for each in named)  # noqa: PTH113 - it never raises
        return list(dict.fromkeys([*(project.parent for project in self._projects), *folders]))

    def _pulumi_files(self) -> Iterator[Path]:
        for folder in self._list_folders("stackConfigDir"):
            with suppress(OSError, ValueError):
                yield from (each for each in folder.iterdir() if _PULUMI_FILE.fullmatch(each.name))

    @cached_property
    def _program_files(self) -> list[Path]:
        """Lists the files in the folders of the programs and the policy packs, and those that their code imports."""
        folders = dict.fromkeys([*self._list_folders("main"), *self._given_to_pulumi])
        files = [file for folder in folders for file in _files_below(folder)]
        code = [file for file in files if _CODE.fullmatch(file.name)]
        imported = (Path(each) for project in self._projects for each in ProgramFiles(project.parent, code).sources)
        return [*files, *imported]

    @cached_property
    def _code(self) -> list[bytes]:
        files = {os.path.realpath(each) for each in self._program_files if _CODE.fullmatch(each.name)}
        return [_read_content(Path(each)) for each in files]

    def _is_named_in_code(self, name: str) -> bool:
        """Whether a string ends in this file's name, or a YAML program reads it."""
        escaped = re.escape(os.fsencode(name))
        if "." not in name:  # a plain word in quotes is seldom a file
            escaped = rb"(?<=/)" + escaped
        pattern = re.compile(rb"""["'`/]%b["'`]|fn::\w+: *(\S*/)?%b\s""" % (escaped, escaped))
        return any(os.fsencode(name) in code and pattern.search(code) for code in self._code)


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not (name.startswith(".") or name in _NOT_THE_USERS)]
        yield from (Path(parent, name) for name in names)


def _is_same(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, through any kind of link, or would once it is made."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _read_content(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes() if file.is_file() else b""
    return b""


def _could_be_a_report(file: Path) -> bool:
    """Whether a file is empty, is the JSON of `why`, or is other text under a name that a report would have."""
    content = _read_content(file)
    if not content.strip():
        return True
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return file.suffix.lower() in _REPORT_ENDINGS and not file.name.startswith(".")
    return not value or (isinstance(value, dict) and value.keys() >= _KEYS_OF_A_REPORT)

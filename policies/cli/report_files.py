"""The files that `why --output` writes: which targets are refused, and how a report is written whole."""
# ruff: noqa: PTH112, PTH113, PTH114 - pathlib's own tests raise on some errors

import errno
import os
import re
import shutil
import uuid
from argparse import Namespace
from pathlib import Path

from ..model import printable
from .input_files import InputFiles
from .reports import NAME_LIMIT

_DESCRIPTOR_FOLDER = re.compile(r"/dev/fd|/proc/.+/fd")
_MAX_LINKS = 40
# The folder is read-only or sticky, or the file is mounted into a container. The file itself may still be writable.
_CANNOT_RENAME = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)


def find_output_refusal(args: Namespace) -> str | None:
    """Says why a target of `--output` cannot be written, or None if all can. It changes no file."""
    files = [file for _, file in args.output or ()]
    if not files:
        return None
    inputs = InputFiles([Path(each) for each in args.cwd or ["."]], args.config, args.pulumi_arguments)
    for index, file in enumerate(files):
        problem = _obstacle(file, files[:index]) or inputs.describe_role(file)
        if not problem and os.path.isfile(file) and not _is_a_descriptor(file):
            problem = inputs.describe_role_in_program(file)
        if problem:
            return _cannot_write(file, problem)
    return None


def write_report(file: Path, text: str) -> str | None:
    """Writes `text` whole, or leaves the file as it was. Returns what went wrong, or None."""
    data = text.replace("\n", os.linesep).encode("utf-8", "backslashreplace")
    try:
        if _is_a_descriptor(file) or (file.exists() and not file.is_file()):
            file.write_bytes(data)
        else:
            _write_regular_file(Path(os.path.realpath(file)), data)
    except OSError as error:
        return _cannot_write(file, error.strerror or str(error))
    return None


def _cannot_write(file: Path, problem: str) -> str:
    return f"{printable(str(file), NAME_LIMIT)} cannot be written: {problem}"


def _obstacle(file: Path, earlier: list[Path]) -> str | None:
    """Says what in the file system keeps a file from being written, or None if nothing does."""
    real = Path(os.path.realpath(file))
    exists = os.access(file, os.F_OK)
    problems = {
        "it is a folder": os.path.isdir(file),
        "its folder does not exist": not (exists or os.path.isdir(real.parent)),
        "it is a link that leads to itself": not exists and os.path.islink(real),
        "permission is denied": not os.access(file if exists else real.parent, os.W_OK),
        "it is given twice": str(real) in map(os.path.realpath, earlier),
    }
    return next((text for text, holds in problems.items() if holds), None)


def _is_a_descriptor(file: Path) -> bool:
    """Whether the path names an open stream, as /dev/stdout does even when that is redirected to a regular file."""
    for _ in range(_MAX_LINKS):
        if _DESCRIPTOR_FOLDER.fullmatch(os.path.realpath(file.parent)):
            return True
        if not os.path.islink(file):
            break
        file = file.parent / file.readlink()
    return False


def _write_regular_file(file: Path, data: bytes) -> None:
    try:
        _write_and_rename(file, data)
    except OSError as error:
        if error.errno not in _CANNOT_RENAME or not file.exists():
            raise
        _write_in_place(file, data)


def _write_and_rename(file: Path, data: bytes) -> None:
    draft = file.with_name(f".ecs-diff-guard-{uuid.uuid4().hex}")
    stream = draft.open("xb")  # unlike `tempfile`, this respects the umask
    try:
        with stream:
            if file.exists():
                shutil.copymode(file, draft)
            stream.write(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _write_in_place(file: Path, data: bytes) -> None:
    """Overwrites a file that cannot be replaced by renaming.

    Grows the file before it overwrites anything, so that a full disk leaves the earlier report as it was.
    """
    size = file.stat().st_size
    try:
        with file.open("ab") as stream:
            stream.write(data[size:])
    except OSError:
        os.truncate(file, size)
        raise
    with file.open("r+b") as stream:
        stream.write(data)
        stream.truncate()

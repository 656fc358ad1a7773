"""Tells the program's own files from those of Python, of libraries and of the hook."""

import functools
import sysconfig
from pathlib import Path

import pulumi

_LIBRARIES = (Path(__file__).parent, Path(pulumi.__file__).parents[1], Path(sysconfig.get_path("stdlib")))


@functools.cache
def own_path(file: str) -> str | None:
    """Gives the real path of one of the program's own files, and None for any other file."""
    path = Path(file).resolve()
    if path.suffix != ".py" or any(path.is_relative_to(each.resolve()) for each in _LIBRARIES):
        return None
    return str(path)

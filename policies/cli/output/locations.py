"""Where an annotation belongs, so that it lands on a pull request."""

import os
from pathlib import Path
from typing import NamedTuple

from ...model import Resource
from ...readers.files import STDIN
from ..reports import Located


class Location(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None


def location_of(located: Located) -> Location | None:
    """The place in a definition file, else in the program, else the file that was read."""
    source = None if located.position else source_location(located.result.resource)
    if source or located.file == STDIN:
        return source
    return Location(from_repository(located.file), *(located.position or ()))


def source_location(resource: Resource) -> Location | None:
    return Location(from_repository(resource.source.file), resource.source.line) if resource.source else None


def from_repository(file: str) -> str:
    """GitHub wants paths from the top of the repository, and the command may run in a folder of it."""
    if top := os.environ.get("GITHUB_WORKSPACE"):
        path = Path(os.path.normpath(Path.cwd() / file))
        if path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return Path(file).as_posix()

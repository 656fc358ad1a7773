"""One `read(file)` for every kind of file that the command line takes. Each kind is one module."""

from pathlib import Path

from . import definitions, export, other_formats, pasted, preview
from .document import Assumptions, Document, InputError, NoEcsError, OtherFormatError, Source, Step, parse_source
from .files import NotTextError, decode, name_file, read_bytes
from .signs import text_shows_ecs

__all__ = ["Assumptions", "Document", "InputError", "NoEcsError", "OtherFormatError", "Step", "read"]

# The first that recognises a file reads it. The last two recognise the most, so a new kind goes before them.
_KINDS = (export, preview, pasted, other_formats, definitions)


def read(file: str, assumptions: Assumptions, *, named_by_user: bool = True) -> Document:
    """Reads a file, or standard input for `-`. One that was only found, and shows no sign of ECS, is a `NoEcsError`."""
    name, text = name_file(file), None
    try:
        text = decode(name, read_bytes(file))
        return _read_source(parse_source(name, text, named_by_user, assumptions), assumptions)
    except RecursionError:
        error = InputError(name, "is nested too deeply")
    except InputError as caught:
        error = caught
    text = error.start if isinstance(error, NotTextError) else text
    is_checkpoint = ".pulumi" in Path(file).parts
    if isinstance(error, OtherFormatError) and text is None:
        text = ""  # it is compressed, so only its place can show what it is
    if named_by_user or text is None or is_checkpoint or text_shows_ecs(text):
        raise error
    raise NoEcsError(name, error.problem)


def _read_source(source: Source, assumptions: Assumptions) -> Document:
    for kind in _KINDS:
        if kind.recognises(source):
            document: Document = kind.read(source, assumptions)
            return document
    if source.error:
        raise InputError(source.name, f"{source.error.problem}. Fix: {source.error.fix}")
    raise NoEcsError(source.name, "holds no task definition, list of containers or `pulumi stack export`")

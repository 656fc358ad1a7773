"""One `read(file)` for every kind of file that the command line takes. Each kind is one module."""

from . import definitions, export, preview
from .document import Assumptions, Document, InputError, NoEcsError, Step
from .files import read_json

__all__ = ["Assumptions", "Document", "InputError", "NoEcsError", "Step", "read"]

_KINDS = (export, preview, definitions)  # the first that recognises a file reads it


def read(file: str, assumptions: Assumptions, *, named_by_user: bool = True) -> Document:
    """Reads a file, or standard input for `-`. One that the user named gets the benefit of the doubt."""
    source = read_json(file, named_by_user=named_by_user)
    for kind in _KINDS:
        if kind.recognises(source):
            document: Document = kind.read(source, assumptions)
            return document
    raise NoEcsError(source.name, "holds no task definition, list of containers or `pulumi stack export`")

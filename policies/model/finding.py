"""What a rule reports."""

from dataclasses import dataclass

from ..jsontext import Pointer
from .addresses import NamedAddress


@dataclass(frozen=True)
class Edit:
    """Sets or removes one value in the text of `containerDefinitions`."""

    pointer: Pointer
    value: object  # JSON, or REMOVE
    # Safe edits write exactly what ECS would have stored anyway. The engine discards remediations when it replaces
    # a resource, so any other edit would cause a perpetual diff, and is for the user's source only.
    safe: bool


@dataclass(frozen=True)
class Finding:
    """One fault. Its path and its sentences hold quotations, so they are printed only through `quoting.make_safe`."""

    input: str  # the resource's input that it is about
    container: str | None  # its whole name. None for the resource itself
    path: str  # within the container or the resource, as written
    place: NamedAddress
    problem: str
    consequence: str
    fix: str
    edits: tuple[Edit, ...] = ()
    explains: tuple[NamedAddress, ...] = ()  # the differences that it predicts
    pointer: Pointer = ()  # from the top of the text, or of the inputs
    inferred: bool = False  # no report shows it, so it is advisory at every level
    awaits_values: bool = False  # whether a remediation applies depends on a value that is not known yet
    variant: str | None = None  # a worse kind of finding, which a baseline of the usual kind does not cover
    is_forgiven: bool = False  # this stack's provider forgives it, although an older one does not
    doubt: str | None = None  # what is uncertain about the fix. What ECS stored can settle it

    @property
    def advice(self) -> str:
        return f"{self.fix}; {self.doubt}" if self.doubt else self.fix

    @property
    def is_remediable(self) -> bool:
        return bool(self.edits) and all(edit.safe for edit in self.edits)

"""Collects what `why` has to say about how it observed the stack."""

from dataclasses import dataclass, field

from ..readers import InputError


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)  # published, so they hold only our own words
    asides: list[InputError] = field(default_factory=list)  # failures that were overcome, for standard error alone

    def add(self, note: str, aside: InputError | None = None) -> None:
        if note not in self.notes:
            self.notes.append(note)
        if aside:
            self.asides.append(aside)

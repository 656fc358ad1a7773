"""What a rule reports."""

from dataclasses import dataclass

from ..ecs.shapes import Path

REMOVE = object()


@dataclass(frozen=True)
class Edit:
    """Sets or removes one value in the text of `containerDefinitions`."""

    path: Path  # with keys as written
    value: object  # JSON, or REMOVE
    # Safe edits write exactly what ECS would have stored anyway. The engine discards remediations when it replaces
    # a resource, so any other edit would cause a perpetual diff, and is for the user's source only.
    safe: bool


@dataclass(frozen=True)
class Finding:
    input: str  # the resource's input that it is about
    container: str | None  # None for the task itself
    path: str  # within the container or the task, as written
    problem: str
    consequence: str
    fix: str
    edits: tuple[Edit, ...] = ()
    explains: tuple[Path, ...] = ()  # the differences that it predicts, as paths of nodes
    pointer: Path = ()  # from the top of the text, or of the inputs, with keys as written

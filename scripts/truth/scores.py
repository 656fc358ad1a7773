"""The result of holding one answer about one service against the truth."""

from dataclasses import dataclass
from typing import Literal

from .services import Service

# An answer that claims nothing is `undecidable` where doubts.py expects that, and `undecided` elsewhere.
Mark = Literal["right", "undecided", "undecidable", "wrong"]
Question = Literal["verdict", "root", "fate", "every_run", "warnings", "note"]


@dataclass(frozen=True)
class Score:
    question: Question
    service: Service | None  # None for a question about the whole stack
    mark: Mark
    detail: str = ""


def compare(question: Question, service: Service | None, said: object, truth: object) -> Score:
    if said == truth:
        return Score(question, service, "right")
    return Score(question, service, "wrong", f"{said}, but really {truth}")

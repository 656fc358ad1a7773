"""What the user asked of a diagnosis."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..runner.config import Setting
from ..runner.isolation import Warn


@dataclass(frozen=True)
class Request:
    settings: Sequence[Setting]
    warn: Warn
    show_values: bool = False
    fail_on: Collection[str] = ()

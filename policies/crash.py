"""Describes a fault in the product, so that it can be reported. The entry point needs it before any other import."""

import platform
import traceback
from pathlib import Path

from . import __version__

_PACKAGE = Path(__file__).parent
_MAX_FRAMES = 30


def crash_report(error: BaseException) -> str:
    """Asks for a bug report, with the version and the frames.

    The exception's text may quote a secret, so it is left out.
    """
    frames = list(traceback.walk_tb(error.__traceback__))[-_MAX_FRAMES:]
    return "\n".join(
        [
            "This is a fault in ecs-diff-guard. Please report it, and include these lines, which hold no values:",
            f"  ecs-diff-guard {__version__} on Python {platform.python_version()}: {type(error).__name__}",
            *(f"  {_short(frame.f_code.co_filename)}:{line} in {frame.f_code.co_name}" for frame, line in frames),
        ]
    )


def _short(file: str) -> str:
    """Shortens a file's path. The folders above the package are dropped, since they may hold the user's name."""
    path = Path(file)
    return path.relative_to(_PACKAGE).as_posix() if path.is_relative_to(_PACKAGE) else f".../{path.name}"

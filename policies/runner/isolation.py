"""Keeps a fault in the product from breaking a deployment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from ..crash import crash_report
from ..model import printable

Warn = Callable[[str], None]


@contextmanager
def isolated(policy: str, resource_name: str, warn: Warn) -> Iterator[None]:
    """Turns an exception into a warning."""
    try:
        yield
    except Exception as error:
        warn(crash_notice(policy, resource_name, error))


def crash_notice(policy: str, resource_name: str, error: Exception) -> str:
    failed = f"{policy} failed with {type(error).__name__} on {printable(resource_name)} and was skipped"
    return f"{failed}. {crash_report(error)}"


def once(warn: Warn) -> Warn:
    """Passes each message on the first time only. The SDK calls policies from several threads."""
    seen: set[str] = set()
    lock = Lock()

    def warn_once(message: str) -> None:
        with lock:
            if message not in seen:
                seen.add(message)
                warn(message)

    return warn_once

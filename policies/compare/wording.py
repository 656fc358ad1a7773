"""Puts a difference into words, without its values."""

from ..model.addresses import Named
from .difference import Difference


def subject(difference: Difference, path: str) -> str:
    """Names what differs, for use in a sentence. `path` is its path, as it is to be shown."""
    last = difference.address[-1] if difference.address else None
    what = f"`{path}`" if path else "this container"
    if difference.reordered:
        return f"the order of {what}"
    return f"a repeat of {what}" if isinstance(last, Named) and last.occurrence else what


def stored_against_sent(difference: Difference, path: str, store: str = "ECS") -> str:
    """Says how what `store` holds differs from what the program sends."""
    what = subject(difference, path)
    if difference.kept is not None:
        kept = {0: "the first", 1: "the second"}.get(difference.kept, f"number {difference.kept + 1}")
        return f"the program sends `{path}` more than once; {store} kept {kept} of them"
    return {
        "removed": f"{store} stored {what}; the program does not send it",
        "added": f"the program sends {what}; {store} did not store it",
        "changed": f"{what} is not stored as the program sends it",
    }[difference.change]

"""Puts a difference into words, without its values."""

from ..model.addresses import Named, container_and_path
from .difference import Difference


def subject(difference: Difference) -> str:
    """What differs, for use in a sentence."""
    _, path = container_and_path(difference.address)
    last = difference.address[-1] if difference.address else None
    what = f"`{path}`" if path else "this container"
    if difference.reordered:
        return f"the order of {what}"
    return f"a repeat of {what}" if isinstance(last, Named) and last.occurrence else what


def stored_against_sent(difference: Difference, store: str = "ECS") -> str:
    what = subject(difference)
    if difference.kept is not None:
        _, path = container_and_path(difference.address)
        kept = {0: "the first", 1: "the second"}.get(difference.kept, f"number {difference.kept + 1}")
        return f"the program sends `{path}` more than once; {store} kept {kept} of them"
    return {
        "removed": f"{store} stored {what}; the program does not send it",
        "added": f"the program sends {what}; {store} did not store it",
        "changed": f"{what} is not stored as the program sends it",
    }[difference.change]

"""Garbage collection in the two processes that are the product's own: the pack and the command line."""

import gc

# A run makes many short-lived objects, and hardly a cycle. At Python's default, a large input is scanned many times.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_less_often() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

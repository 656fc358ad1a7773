"""Helpers to call in a Pulumi program."""

from .containers import DefinitionError, container_definitions

__all__ = ["DefinitionError", "container_definitions"]

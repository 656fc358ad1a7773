"""Helpers to call in a Pulumi program."""

from .containers import DefinitionError, container_definitions
from .images import LiveImageError, live_images

__all__ = ["DefinitionError", "LiveImageError", "container_definitions", "live_images"]

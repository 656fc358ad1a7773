"""Helpers to call in a Pulumi program."""

from .awsx import ignore_service_changes, stable_containers
from .images import LiveImageError, live_images
from .mending import DefinitionError, container_definitions
from .placeholders import or_placeholder, preview_awsx_containers, previewable

__all__ = [
    "DefinitionError",
    "LiveImageError",
    "container_definitions",
    "ignore_service_changes",
    "live_images",
    "or_placeholder",
    "preview_awsx_containers",
    "previewable",
    "stable_containers",
]

"""The adapter to Pulumi's policy SDK."""

from .adapter import all_policies

__all__ = ["all_policies"]

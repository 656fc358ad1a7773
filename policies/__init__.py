"""Finds what makes Pulumi replace an ECS task definition on every run.

Public: `testing`, `program` and `pack`, as far as their `__all__` goes. Every other module is internal.
"""

__version__ = "0.5.0"

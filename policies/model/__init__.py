"""The one model behind the pack, the command line and the mocks."""

from .finding import REMOVE, Edit, Finding
from .node import Node
from .resource import SCALING_TARGET, SERVICE, TASK_DEFINITION, Resource
from .rule import Context, Example, Level, Rule, Stack
from .text import format_path, listed, printable
from .values import Opaque

__all__ = [
    "REMOVE",
    "SCALING_TARGET",
    "SERVICE",
    "TASK_DEFINITION",
    "Context",
    "Edit",
    "Example",
    "Finding",
    "Level",
    "Node",
    "Opaque",
    "Resource",
    "Rule",
    "Stack",
    "format_path",
    "listed",
    "printable",
]

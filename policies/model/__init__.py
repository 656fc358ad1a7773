"""The one model behind the pack, the command line and the mocks."""

from .addresses import Named, NamedAddress, format_path
from .finding import Edit, Finding
from .node import Node
from .opaque import Opaque
from .quoting import quoted
from .resource import Deployed, InFile, InProgram, Resource
from .resource_types import SCALING_TARGET, SERVICE, TASK_DEFINITION
from .rule import Context, Example, Level, Rule, Stack
from .text import listed, printable

__all__ = [
    "SCALING_TARGET",
    "SERVICE",
    "TASK_DEFINITION",
    "Context",
    "Deployed",
    "Edit",
    "Example",
    "Finding",
    "InFile",
    "InProgram",
    "Level",
    "Named",
    "NamedAddress",
    "Node",
    "Opaque",
    "Resource",
    "Rule",
    "Stack",
    "format_path",
    "listed",
    "printable",
    "quoted",
]

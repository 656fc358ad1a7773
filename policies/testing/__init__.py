"""Unit tests on mock resources, with no Pulumi CLI and no engine.

task = task_definition([{"name": "web", "image": "nginx", "memory": 128}])
assert check(task) == []
"""

from typing import TYPE_CHECKING, Any

from ..runner.result import ReportedFinding as Finding
from .mocks import UNKNOWN, resource, service, task_definition
from .preview import check, remediate

if TYPE_CHECKING:
    from .monitor import PolicyMonitor

__all__ = ["UNKNOWN", "Finding", "PolicyMonitor", "check", "remediate", "resource", "service", "task_definition"]


def __getattr__(name: str) -> Any:
    # Late, because nothing else here needs Pulumi to be installed.
    if name != "PolicyMonitor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .monitor import PolicyMonitor

    return PolicyMonitor

"""Says why a task definition could not be checked, and how it can be."""

from ..compare.resources import why_unreadable
from ..model import Opaque, Resource


def why_not_checked(task: Resource, command: str) -> str | None:
    reason = why_unreadable(task)
    if reason and task["containerDefinitions"].value is Opaque.HIDDEN:
        reason += f". Run `pulumi stack export --show-secrets | ecs-diff-guard {command} -`"
    elif reason and task["containerDefinitions"].unknown:
        reason += ". To see inside it, use `previewable` or `orPlaceholder` in the program"
    return f"containerDefinitions {reason}" if reason else None
